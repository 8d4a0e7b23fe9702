summary: Show a repository at a glance, with its latest release, commits and open pull requests
keywords: [summary, dashboard, activity]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  limit: {type: integer, default: 5, min: 1, max: 100, help: How many commits and pull requests to show}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
steps:
  - id: repo
    call: repos/get
    params: repo
  - id: release
    call: repos/get-latest-release
    params: repo
    allow: [not_found]
  - id: commits
    call: repos/list-commits
    params: 'repo + {per_page: $flags.limit}'
    allow: [conflict] # an empty repository
  - id: pulls
    call: pulls/list
    params: 'repo + {state: "open", sort: "updated", direction: "desc", per_page: $flags.limit}'
    allow: [not_found] # pull requests are switched off
result: |
  $steps.repo | {
    name: .full_name, description, private, archived, default_branch, language,
    stars: .stargazers_count, forks: .forks_count, open_issues_and_pulls: .open_issues_count, url: .html_url,
    latest_release: ($steps.release | if . then {tag: .tag_name, published_at} else null end),
    recent_commits: [($steps.commits // [])[] | {
      sha: .sha[:7], title: (.commit.message | split("\n")[0]),
      author: .commit.author.name, date: .commit.author.date
    }],
    recent_pulls: [($steps.pulls // [])[] | {number, title, author: .user.login}]
  }
examples:
  - --owner octocat --repo hello-world
  - --owner octocat --repo hello-world --limit 10
