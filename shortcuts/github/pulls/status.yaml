summary: Show a pull request with its reviews and checks
keywords: [pr, ci, approved, mergeable, ready]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  number: {type: integer, required: true, min: 1, aliases: [pull-number], help: The number of the pull request}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
  def pull: repo + {pull_number: $flags.number};
  def head: repo + {ref: $steps.pull.head.sha, per_page: 100};
  # A comment does not withdraw its author's earlier verdict.
  def verdict: (map(select(.state != "COMMENTED")) | last) // last;
  def overall:
    if length == 0 then "none"
    elif . - ["success", "neutral", "skipped", "pending"] != [] then "failure"
    elif any(. == "pending") then "pending"
    else "success" end;
steps:
  - {id: pull, call: pulls/get, params: pull}
  - {id: reviews, call: pulls/list-reviews, params: 'pull + {per_page: 100}', page-all: true}
  # CI reports through check runs or through the older commit statuses, and often through both.
  - {id: runs, call: checks/list-for-ref, params: head, page-all: true}
  - {id: statuses, call: repos/get-combined-status-for-ref, params: head, page-all: true}
result: |
  [($steps.runs[] | {name, state: (.conclusion // "pending"), url: .html_url}),
   ($steps.statuses[] | {name: .context, state, url: .target_url})] as $checks
  | $steps.pull | {
    number, title, state: (if .merged then "merged" else .state end), draft, author: .user.login,
    head: .head.label, base: .base.ref, mergeable, url: .html_url,
    reviews: ($steps.reviews | map(select(.state != "PENDING")) | group_by(.user.login)
      | map(verdict | {user: .user.login, state: (.state | ascii_downcase)})),
    awaiting: [(.requested_reviewers // [])[].login, (.requested_teams // [])[].slug],
    checks_state: ($checks | map(.state) | overall),
    checks: $checks
  }
examples:
  - --owner octocat --repo hello-world --number 1347
