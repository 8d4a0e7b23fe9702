- name: lists the issues assigned to me from every page
  run: user +my-issues
  exchanges:
    - request: {method: GET, path: /api/v1/user}
      reply: {status: 200, body: {login: ann}}
    - request:
        method: GET
        path: /api/v1/repos/issues/search
        query: {state: open, type: issues, assigned: "true", page: "1", limit: "50"}
      reply:
        status: 200
        headers:
          x-total-count: "2"
          link: '<{origin}/api/v1/repos/issues/search?state=open&type=issues&assigned=true&limit=50&page=2>; rel="next"'
        body:
          - {repository: {full_name: o/r}, number: 3, title: It crashes, labels: [{name: bug}],
             updated_at: "2027-02-03T09:00:00Z", html_url: "https://git.example/o/r/issues/3"}
    - request:
        method: GET
        path: /api/v1/repos/issues/search
        query: {state: open, type: issues, assigned: "true", page: "2", limit: "50"}
      reply:
        status: 200
        headers: {x-total-count: "2"}
        body:
          - {repository: {full_name: o/s}, number: 1, title: Typo, labels: [],
             updated_at: "2027-01-05T09:00:00Z", html_url: "https://git.example/o/s/issues/1"}
  result:
    - {repo: o/r, number: 3, title: It crashes, labels: [bug], updated_at: "2027-02-03T09:00:00Z",
       url: "https://git.example/o/r/issues/3"}
    - {repo: o/s, number: 1, title: Typo, labels: [], updated_at: "2027-01-05T09:00:00Z",
       url: "https://git.example/o/s/issues/1"}

- name: narrows by role and owner
  run: user +my-issues --role mentioned --owner acme
  exchanges:
    - request: {method: GET, path: /api/v1/user}
      reply: {status: 200, body: {login: ann}}
    - request:
        method: GET
        path: /api/v1/repos/issues/search
        query: {state: open, type: issues, mentioned: "true", owner: acme, page: "1", limit: "50"}
      reply: {status: 200, headers: {x-total-count: "0"}, body: []}
  result: []

- name: does not search when no one is logged in
  run: user +my-issues
  exchanges:
    - request: {method: GET, path: /api/v1/user}
      reply: {status: 401, body: {message: token is required}}
  exit: 4
