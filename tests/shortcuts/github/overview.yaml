- name: gathers the repository, its release, commits and pull requests
  run: repos +overview --owner o --repo r --limit 2
  exchanges:
    - request: {method: GET, path: /repos/o/r, headers: {authorization: Bearer test-token}}
      reply:
        status: 200
        body: {full_name: o/r, description: Tools, private: false, archived: false, default_branch: main,
               language: Rust, stargazers_count: 12, forks_count: 3, open_issues_count: 4, html_url: "https://git.example/o/r"}
    - request: {method: GET, path: /repos/o/r/releases/latest}
      reply: {status: 200, body: {tag_name: v1.2.0, published_at: "2027-02-01T10:00:00Z"}}
    - request: {method: GET, path: /repos/o/r/commits, query: {per_page: "2"}}
      reply:
        status: 200
        # Older commits are not wanted: the link is not followed.
        headers: {link: '<{origin}/repos/o/r/commits?per_page=2&page=2>; rel="next"'}
        body:
          - sha: abcdef0123456789
            commit: {message: "Fix the parser\n\nIt dropped a line.", author: {name: Ann, date: "2027-02-03T09:00:00Z"}}
    - request: {method: GET, path: /repos/o/r/pulls, query: {state: open, sort: updated, direction: desc, per_page: "2"}}
      reply: {status: 200, body: [{number: 7, title: Add colour, user: {login: bob}}]}
  result:
    name: o/r
    description: Tools
    private: false
    archived: false
    default_branch: main
    language: Rust
    stars: 12
    forks: 3
    open_issues_and_pulls: 4
    url: https://git.example/o/r
    latest_release: {tag: v1.2.0, published_at: "2027-02-01T10:00:00Z"}
    recent_commits: [{sha: abcdef0, title: Fix the parser, author: Ann, date: "2027-02-03T09:00:00Z"}]
    recent_pulls: [{number: 7, title: Add colour, author: bob}]

- name: an empty repository has no release and no commits
  run: repos +overview --owner o --repo r --jq '[.latest_release, .recent_commits, .recent_pulls]'
  exchanges:
    - request: {method: GET, path: /repos/o/r}
      reply: {status: 200, body: {full_name: o/r}}
    - request: {method: GET, path: /repos/o/r/releases/latest}
      reply: {status: 404, body: {message: Not Found}}
    - request: {method: GET, path: /repos/o/r/commits, query: {per_page: "5"}}
      reply: {status: 409, body: {message: Git Repository is empty.}}
    - request: {method: GET, path: /repos/o/r/pulls}
      reply: {status: 200, body: []}
  result: [null, [], []]

- name: a missing repository stops at the first call, with GitHub's request id
  run: repos +overview --owner o --repo nope
  exchanges:
    - request: {method: GET, path: /repos/o/nope}
      reply: {status: 404, headers: {x-github-request-id: "AB12:34CD"}, body: {message: Not Found}}
  exit: 3
  error: AB12:34CD

- name: a rate limit sent as 403 is temporary
  run: repos +overview --owner o --repo r --retries 0
  exchanges:
    - request: {method: GET, path: /repos/o/r}
      reply: {status: 403, body: {message: You have exceeded a secondary rate limit.}}
  exit: 6
  error: rate_limited
