summary: List my open issues across repositories, most recently updated first
keywords: [assigned, me, todo]
flags:
  role: {enum: [assigned, created, mentioned], default: assigned, help: How the issues involve you}
  owner: {pattern: '^[\w.-]+$', help: Only in the repositories of this user or organisation}
  limit: {type: integer, default: 30, min: 1, max: 100, help: How many issues to show}
  page: {type: integer, min: 1, help: Which page to show}
steps:
  # The plain list mixes pull requests in, and search can leave them out.
  - id: found
    call: search/issues-and-pull-requests
    params:
      q: |
        ["is:issue is:open archived:false",
         {assigned: "assignee:@me", created: "author:@me", mentioned: "mentions:@me"}[$flags.role],
         ($flags.owner | values | "user:\(.)")] | join(" ")
      sort: '"updated"'
      per_page: $flags.limit
      page: $flags.page
result: |
  $steps.found.items | map({
    repo: (.repository_url | split("/")[-2:] | join("/")), number, title,
    labels: [.labels[].name], updated_at, url: .html_url
  })
more: $steps.found.total_count > ($flags.page // 1) * $flags.limit
next-page: {flag: page, value: ($flags.page // 1) + 1}
columns: [repo, number, title, updated_at]
examples:
  - ""
  - --role created --owner octocat
