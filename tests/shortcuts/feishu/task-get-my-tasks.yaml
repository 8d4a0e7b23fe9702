- name: every page is read, and times are local
  run: task +get-my-tasks
  exchanges:
    - request: {method: GET, path: &tasks /open-apis/task/v2/tasks, query: {type: my_tasks, page_size: '50'}}
      reply: &first
        body:
          code: 0
          data:
            has_more: true
            page_token: p2
            items:
              - &ship
                guid: t1
                summary: Ship
                url: https://example.com/todo?guid=t1&suite=2
                created_at: '1803866400000'
                due: {timestamp: '1804240800000'}
                completed_at: '0'
    - request: {method: GET, path: *tasks, query: {type: my_tasks, page_size: '50', page_token: p2}}
      reply:
        body:
          code: 0
          data:
            has_more: false
            items:
              - &docs {guid: t2, summary: Ship docs, created_at: '1801447200000', completed_at: '1801533600000'}
  result:
    items:
      - guid: t1
        summary: Ship
        url: https://example.com/todo?guid=t1
        created_at: '2027-03-01T10:00:00+08:00'
        due_at: '2027-03-05T18:00:00+08:00'
        completed_at: null
      - guid: t2
        summary: Ship docs
        url: null
        created_at: '2027-02-01T10:00:00+08:00'
        due_at: null
        completed_at: '2027-02-02T10:00:00+08:00'

- name: false is sent for open tasks, and --page-limit stops the paging
  run: task +get-my-tasks --complete=false --page-limit 1 --jq '[.items[].guid]'
  exchanges:
    - request: {method: GET, path: *tasks, query: {type: my_tasks, completed: 'false', page_size: '50'}}
      reply: *first
  result: [t1]
  error: more_pages

- name: a whole title wins over a part of one
  run: task +get-my-tasks --query Ship --jq '[.items[].guid]'
  exchanges: &both
    - request: {method: GET, path: *tasks}
      reply: {body: {code: 0, data: {has_more: false, items: [*ship, *docs]}}}
  result: [t1]

- name: otherwise a part of a title matches
  run: task +get-my-tasks --query hip --jq '[.items[].guid]'
  exchanges: *both
  result: [t1, t2]

- name: a last due day counts in full, and tasks with no due date drop out
  run: task +get-my-tasks --due-end 2027-03-05 --jq '[.items[].guid]'
  exchanges: *both
  result: [t1]

- name: tasks due before the range drop out
  run: task +get-my-tasks --due-start 2027-03-06
  exchanges: *both
  result: {items: []}

- name: older tasks drop out
  run: task +get-my-tasks --created_at 2027-03-01 --jq '[.items[].guid]'
  exchanges: *both
  result: [t1]

- name: the bot is refused
  run: task +get-my-tasks --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges: []
  exit: 4
