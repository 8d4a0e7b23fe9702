summary: List my open issues across repositories
keywords: [assigned, me, mine, todo]
flags:
  role: {enum: [assigned, created, mentioned], default: assigned, help: How the issues involve you}
  owner: {help: Only in the repositories of this user or organisation}
steps:
  # With no login, the search ignores the role and lists everyone's issues. This call fails instead.
  - call: userGetCurrent
  - id: issues
    call: issueSearchIssues
    params: '{state: "open", type: "issues", ($flags.role): true, owner: $flags.owner, page: 1, limit: 50}'
    page-all: true
result: |
  $steps.issues | map({
    repo: .repository.full_name, number, title, labels: [(.labels // [])[].name], updated_at, url: .html_url
  })
columns: [repo, number, title, updated_at]
examples:
  - ""
  - --role created --owner alice
