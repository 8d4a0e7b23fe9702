- name: a task has its assignee, its list and a due time in milliseconds
  run: >-
    task +create --summary Ship --description Today --assignee ou_a --due '2027-03-05 18:00'
    --tasklist-id 'https://applink.feishu.cn/client/todo/task_list?guid=list-1&from=chat'
  exchanges:
    - request:
        method: POST
        path: &tasks /open-apis/task/v2/tasks
        query: {user_id_type: open_id}
        body:
          summary: Ship
          description: Today
          due: {timestamp: '1804240800000', is_all_day: false}
          members: [{id: ou_a, role: assignee, type: user}]
          tasklists: [{tasklist_guid: list-1}]
          client_token: '*'
      reply: &created {body: {code: 0, data: {task: {guid: t1, url: 'https://example.com/todo?guid=t1&suite=2'}}}}
  result: &result {guid: t1, url: 'https://example.com/todo?guid=t1'}

- name: a bare date is all-day
  run: task +create --summary Ship --due 2027-03-05 --tasklist-id list-1
  exchanges:
    - request:
        method: POST
        path: *tasks
        body:
          summary: Ship
          due: {timestamp: '1804176000000', is_all_day: true}
          tasklists: [{tasklist_guid: list-1}]
          client_token: '*'
      reply: *created
  result: *result

- name: an offset in days is all-day
  run: task +create --summary Ship --due +2d
  exchanges:
    - request: {method: POST, path: *tasks, body: {summary: Ship, due: {timestamp: '*', is_all_day: true}, client_token: '*'}}
      reply: *created
  result: *result

- name: flags win over --data, which may hold the summary
  run: task +create --data '{"summary":"Ship","description":"Old","is_milestone":true}' --description New
  exchanges:
    - request: {method: POST, path: *tasks, body: {summary: Ship, description: New, is_milestone: true, client_token: '*'}}
      reply: *created
  result: *result

- name: a task without a summary is refused
  run: task +create --description Today
  exchanges: []
  exit: 2
  error: summary
