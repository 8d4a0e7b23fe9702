- name: gathers the repository, its release, commits and pull requests
  run: repos +overview --owner o --repo r --limit 2
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r, query: {}, headers: {authorization: Bearer test-token}}
      reply:
        status: 200
        body: {full_name: o/r, description: Tools, private: false, archived: false, default_branch: main, language: Go,
               stars_count: 12, forks_count: 3, open_issues_count: 4, open_pr_counter: 1, html_url: "https://git.example/o/r"}
    - request: {method: GET, path: /api/v1/repos/o/r/releases/latest}
      reply: {status: 200, body: {tag_name: v1.2.0, published_at: "2027-02-01T10:00:00Z"}}
    - request:
        method: GET
        path: /api/v1/repos/o/r/commits
        query: {page: "1", limit: "2", stat: "false", verification: "false", files: "false"}
      reply:
        status: 200
        body:
          - sha: abcdef0123456789
            commit: {message: "Fix the parser\n", author: {name: Ann, date: "2027-02-03T09:00:00Z"}}
    - request: {method: GET, path: /api/v1/repos/o/r/pulls, query: {page: "1", limit: "2", state: open, sort: recentupdate}}
      reply: {status: 200, body: [{number: 7, title: Add colour, user: {login: bob}}]}
  result:
    name: o/r
    description: Tools
    private: false
    archived: false
    default_branch: main
    language: Go
    stars: 12
    forks: 3
    open_issues: 4
    open_pulls: 1
    url: https://git.example/o/r
    latest_release: {tag: v1.2.0, published_at: "2027-02-01T10:00:00Z"}
    recent_commits: [{sha: abcdef0, title: Fix the parser, author: Ann, date: "2027-02-03T09:00:00Z"}]
    recent_pulls: [{number: 7, title: Add colour, author: bob}]

- name: an empty repository has no release, commits or pull requests
  run: repos +overview --owner o --repo r --jq '[.latest_release, .recent_commits, .recent_pulls]'
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r}
      reply: {status: 200, body: {full_name: o/r}}
    - request: {method: GET, path: /api/v1/repos/o/r/releases/latest}
      reply: {status: 404, body: {message: not found}}
    - request: {method: GET, path: /api/v1/repos/o/r/commits}
      reply: {status: 409, body: {message: Git Repository is empty.}}
    - request: {method: GET, path: /api/v1/repos/o/r/pulls}
      reply: {status: 404, body: {message: not found}}
  result: [null, [], []]

- name: a missing repository stops at the first call
  run: repos +overview --owner o --repo nope
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/nope}
      reply: {status: 404, body: {message: not found}}
  exit: 3
