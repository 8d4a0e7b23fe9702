- name: searches for issues assigned to me
  run: issues +mine
  exchanges:
    - request:
        method: GET
        path: /search/issues
        query: {q: "is:issue is:open archived:false assignee:@me", sort: updated, per_page: "30"}
      reply:
        status: 200
        body:
          total_count: 1
          items:
            - {repository_url: "https://api.git.example/repos/o/r", number: 3, title: It crashes, labels: [{name: bug}],
               updated_at: "2027-02-03T09:00:00Z", html_url: "https://git.example/o/r/issues/3"}
  result:
    - {repo: o/r, number: 3, title: It crashes, labels: [bug], updated_at: "2027-02-03T09:00:00Z",
       url: "https://git.example/o/r/issues/3"}

- name: narrows by role and owner, and says that there are more
  run: issues +mine --role created --owner acme --limit 1 --jq 'map(.number)'
  exchanges:
    - request:
        method: GET
        path: /search/issues
        query: {q: "is:issue is:open archived:false author:@me user:acme", sort: updated, per_page: "1"}
      reply:
        status: 200
        body: {total_count: 9, items: [{repository_url: "https://api.git.example/repos/acme/r", number: 5, labels: []}]}
  result: [5]
  error: more_pages

- name: follows the pages until the count is reached
  run: issues +mine --limit 1 --page-all --jq 'map(.number)'
  exchanges:
    - request: {method: GET, path: /search/issues, query: {q: "*", sort: updated, per_page: "1"}}
      reply: {status: 200, body: {total_count: 2, items: [{repository_url: /repos/o/r, number: 5, labels: []}]}}
    - request: {method: GET, path: /search/issues, query: {q: "*", sort: updated, per_page: "1", page: "2"}}
      reply: {status: 200, body: {total_count: 2, items: [{repository_url: /repos/o/r, number: 4, labels: []}]}}
  result: [5, 4]

- name: an owner cannot add search terms
  run: issues +mine --owner 'acme is:closed'
  exchanges: []
  exit: 2
  error: --owner

- name: goes on past the second page
  run: issues +mine --limit 1 --page-all --jq 'map(.number)'
  exchanges:
    - request: {method: GET, path: /search/issues, query: {q: "*", sort: updated, per_page: "1"}}
      reply: {status: 200, body: {total_count: 3, items: [{repository_url: /repos/o/r, number: 5, labels: []}]}}
    - request: {method: GET, path: /search/issues, query: {q: "*", sort: updated, per_page: "1", page: "2"}}
      reply: {status: 200, body: {total_count: 3, items: [{repository_url: /repos/o/r, number: 4, labels: []}]}}
    - request: {method: GET, path: /search/issues, query: {q: "*", sort: updated, per_page: "1", page: "3"}}
      reply: {status: 200, body: {total_count: 3, items: [{repository_url: /repos/o/r, number: 3, labels: []}]}}
  result: [5, 4, 3]
