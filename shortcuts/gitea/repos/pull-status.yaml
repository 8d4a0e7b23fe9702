summary: Show a pull request with its reviews and checks
keywords: [pr, ci, approved, mergeable, ready]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  number: {type: integer, required: true, min: 1, aliases: [index], help: The number of the pull request}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
  def pull: repo + {index: $flags.number};
  def pages: {page: 1, limit: 50};
  def submitted: select(.state != "PENDING" and .state != "REQUEST_REVIEW");
  # A comment does not withdraw its author's earlier verdict.
  def verdict: (map(select(.state != "COMMENT")) | last) // last;
  def review_state:
    if .dismissed then "dismissed"
    else {APPROVED: "approved", REQUEST_CHANGES: "changes_requested"}[.state] // "commented" end;
  def overall:
    if length == 0 then "none"
    elif . - ["success", "skipped", "pending"] != [] then "failure"
    elif any(. == "pending") then "pending"
    else "success" end;
steps:
  - {id: pull, call: repoGetPullRequest, params: pull}
  - {id: reviews, call: repoListPullReviews, params: pull + pages, page-all: true}
  - id: statuses
    call: repoGetCombinedStatusByRef
    params: 'repo + pages + {ref: $steps.pull.head.sha}'
    page-all: true
result: |
  [$steps.statuses[] | {name: .context, state: .status, url: .target_url}] as $checks
  | $steps.pull | {
    number, title, state: (if .merged then "merged" else .state end), draft, author: .user.login,
    head: .head.label, base: .base.ref, mergeable, url: .html_url,
    reviews: ($steps.reviews | map(submitted) | group_by(.user.login)
      | map(verdict | {user: .user.login, state: review_state} + if .stale then {stale} else {} end)),
    awaiting: ($steps.reviews | map(select(.state != "PENDING")) | group_by(.user.login // .team.name)
      | map(last | select(.state == "REQUEST_REVIEW") | .user.login // .team.name)),
    checks_state: ($checks | map(.state) | overall),
    checks: $checks
  }
examples:
  - --owner alice --repo website --number 12
