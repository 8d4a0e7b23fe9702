summary: Show a repository at a glance, with its latest release, commits and open pull requests
keywords: [summary, dashboard, activity]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  limit: {type: integer, default: 5, min: 1, max: 50, help: How many commits and pull requests to show}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
  def first_page: repo + {page: 1, limit: $flags.limit};
steps:
  - id: repo
    call: repoGet
    params: repo
  - id: release
    call: repoGetLatestRelease
    params: repo
    allow: [not_found, permission_denied] # there is none, or releases are switched off
  - id: commits
    call: repoGetAllCommits
    params: 'first_page + {stat: false, verification: false, files: false}'
    allow: [conflict] # an empty repository
  - id: pulls
    call: repoListPullRequests
    params: 'first_page + {state: "open", sort: "recentupdate"}'
    allow: [not_found] # an empty repository, or pull requests are switched off
result: |
  $steps.repo | {
    name: .full_name, description, private, archived, default_branch, language,
    stars: .stars_count, forks: .forks_count, open_issues: .open_issues_count, open_pulls: .open_pr_counter,
    url: .html_url,
    latest_release: ($steps.release | if . then {tag: .tag_name, published_at} else null end),
    recent_commits: [($steps.commits // [])[] | {
      sha: .sha[:7], title: (.commit.message | split("\n")[0]),
      author: .commit.author.name, date: .commit.author.date
    }],
    recent_pulls: [($steps.pulls // [])[] | {number, title, author: .user.login}]
  }
examples:
  - --owner alice --repo website
  - --owner alice --repo website --limit 10
