- name: keeps each reviewer's verdict across pages, and joins check runs with statuses
  run: pulls +status --owner o --repo r --number 7
  exchanges:
    - request: {method: GET, path: /repos/o/r/pulls/7}
      reply:
        status: 200
        body: {number: 7, title: Add colour, state: open, merged: false, draft: false, mergeable: true, user: {login: bob},
               head: {sha: abc123, label: "bob:colour"}, base: {ref: main}, html_url: "https://git.example/o/r/pull/7",
               requested_reviewers: [{login: dee}], requested_teams: [{slug: core}]}
    - request: {method: GET, path: /repos/o/r/pulls/7/reviews, query: {per_page: "100"}}
      reply:
        status: 200
        headers: {link: '<{origin}/repos/o/r/pulls/7/reviews?per_page=100&page=2>; rel="next"'}
        body:
          - {user: {login: ann}, state: CHANGES_REQUESTED}
          - {user: {login: cy}, state: COMMENTED}
    - request: {method: GET, path: /repos/o/r/pulls/7/reviews, query: {per_page: "100", page: "2"}}
      reply:
        status: 200
        body:
          - {user: {login: ann}, state: APPROVED}
          - {user: {login: ann}, state: COMMENTED}
          - {user: {login: eve}, state: PENDING}
    - request: {method: GET, path: /repos/o/r/commits/abc123/check-runs, query: {per_page: "100"}}
      reply:
        status: 200
        body:
          total_count: 2
          check_runs:
            - {name: test, status: completed, conclusion: success, html_url: "https://ci.example/1"}
            - {name: lint, status: in_progress, conclusion: null, html_url: "https://ci.example/2"}
    - request: {method: GET, path: /repos/o/r/commits/abc123/status, query: {per_page: "100"}}
      reply: {status: 200, body: {state: failure, statuses: [{context: deploy, state: error, target_url: null}]}}
  result:
    number: 7
    title: Add colour
    state: open
    draft: false
    author: bob
    head: bob:colour
    base: main
    mergeable: true
    url: https://git.example/o/r/pull/7
    reviews: [{user: ann, state: approved}, {user: cy, state: commented}]
    awaiting: [dee, core]
    checks_state: failure
    checks:
      - {name: test, state: success, url: "https://ci.example/1"}
      - {name: lint, state: pending, url: "https://ci.example/2"}
      - {name: deploy, state: error, url: null}

- name: with no statuses, GitHub's own pending does not hide passing runs
  run: pulls +status --owner o --repo r --pull-number 8 --jq '[.state, .reviews, .checks_state]'
  exchanges:
    - request: {method: GET, path: /repos/o/r/pulls/8}
      reply: {status: 200, body: {number: 8, state: closed, merged: true, head: {sha: def456}}}
    - request: {method: GET, path: /repos/o/r/pulls/8/reviews}
      reply: {status: 200, body: []}
    - request: {method: GET, path: /repos/o/r/commits/def456/check-runs}
      reply: {status: 200, body: {total_count: 2, check_runs: [{name: test, conclusion: success}, {name: docs, conclusion: skipped}]}}
    - request: {method: GET, path: /repos/o/r/commits/def456/status}
      reply: {status: 200, body: {state: pending, statuses: []}}
  result: [merged, [], success]
