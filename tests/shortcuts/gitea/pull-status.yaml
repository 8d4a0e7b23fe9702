- name: keeps each reviewer's verdict, and lists who has yet to answer
  run: repos +pull-status --owner o --repo r --number 7
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/pulls/7}
      reply:
        status: 200
        body: {number: 7, title: Add colour, state: open, merged: false, draft: false, mergeable: true, user: {login: bob},
               head: {sha: abc123, label: colour}, base: {ref: main}, html_url: "https://git.example/o/r/pulls/7"}
    - request: {method: GET, path: /api/v1/repos/o/r/pulls/7/reviews, query: {page: "1", limit: "50"}}
      reply:
        status: 200
        headers: {x-total-count: "7"}
        body:
          - {user: {login: ann}, state: REQUEST_REVIEW}
          - {user: {login: ann}, state: APPROVED}
          - {user: {login: ann}, state: COMMENT}
          - {user: {login: cy}, state: REQUEST_CHANGES, dismissed: true}
          - {user: {login: dee}, state: REQUEST_REVIEW}
          - {user: {login: dee}, state: PENDING}
          - {user: null, team: {name: core}, state: REQUEST_REVIEW}
    - request: {method: GET, path: /api/v1/repos/o/r/commits/abc123/status, query: {page: "1", limit: "50"}}
      reply:
        status: 200
        headers: {x-total-count: "2"}
        body:
          state: pending
          total_count: 2
          statuses:
            - {context: test, status: success, target_url: "https://ci.example/1"}
            - {context: lint, status: pending, target_url: ""}
  result:
    number: 7
    title: Add colour
    state: open
    draft: false
    author: bob
    head: colour
    base: main
    mergeable: true
    url: https://git.example/o/r/pulls/7
    reviews: [{user: ann, state: approved}, {user: cy, state: dismissed}]
    awaiting: [core, dee]
    checks_state: pending
    checks:
      - {name: test, state: success, url: "https://ci.example/1"}
      - {name: lint, state: pending, url: ""}

- name: a commit with no checks has null for its statuses
  run: repos +pull-status --owner o --repo r --index 8 --jq '[.state, .checks_state, .checks]'
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/pulls/8}
      reply: {status: 200, body: {number: 8, state: closed, merged: true, head: {sha: def456}}}
    - request: {method: GET, path: /api/v1/repos/o/r/pulls/8/reviews}
      reply: {status: 200, headers: {x-total-count: "0"}, body: []}
    - request: {method: GET, path: /api/v1/repos/o/r/commits/def456/status}
      reply: {status: 200, headers: {x-total-count: "0"}, body: {state: pending, total_count: 0, statuses: null}}
  result: [merged, none, []]

- name: a failure on the second page counts, though total_count is only the size of a page
  run: repos +pull-status --owner o --repo r --number 9 --jq '[.checks_state, (.checks | length)]'
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/pulls/9}
      reply: {status: 200, body: {number: 9, state: open, head: {sha: fed789}}}
    - request: {method: GET, path: /api/v1/repos/o/r/pulls/9/reviews}
      reply: {status: 200, headers: {x-total-count: "0"}, body: []}
    - request: {method: GET, path: /api/v1/repos/o/r/commits/fed789/status, query: {page: "1", limit: "50"}}
      reply: {status: 200, headers: {x-total-count: "2"}, body: {total_count: 1, statuses: [{context: a, status: success}]}}
    - request: {method: GET, path: /api/v1/repos/o/r/commits/fed789/status, query: {page: "2", limit: "50"}}
      reply: {status: 200, headers: {x-total-count: "2"}, body: {total_count: 1, statuses: [{context: b, status: failure}]}}
  result: [failure, 2]
