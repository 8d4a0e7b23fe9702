summary: Show a release with its files, the latest unless a tag is given
keywords: [assets, downloads, version, notes]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  tag: {help: The tag of the release}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
steps:
  - id: latest
    when: $flags.tag == null
    call: repos/get-latest-release
    params: repo
  - id: tagged
    when: $flags.tag != null
    call: repos/get-release-by-tag
    params: 'repo + {tag: $flags.tag}'
result: |
  $steps.latest // $steps.tagged | {
    id, tag: .tag_name, name, draft, prerelease, published_at, url: .html_url, notes: .body,
    files: [.assets[] | {id, name, size, downloads: .download_count, url: .browser_download_url}]
  }
examples:
  - --owner octocat --repo hello-world
  - --owner octocat --repo hello-world --tag v1.0.0
