summary: Create a release, upload its files and publish it, or leave nothing behind
keywords: [assets, ship, cut, version, binaries]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  tag: {required: true, min: 1, help: 'The tag, which is made if it does not exist'}
  target: {help: The branch or commit for a new tag (the default branch if left out)}
  title: {help: The title (the tag if left out)}
  notes: {help: The release notes in Markdown}
  file: {type: files, help: A file to attach (repeat for more)}
  prerelease: {type: boolean, help: Mark it as not ready for production}
  draft: {type: boolean, help: Stop before publishing}
checks:
  - assert: $flags.file | map(.name) | length == (unique | length)
    message: two files have the same name
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
steps:
  # Once a draft of this tag has been deleted, Gitea no longer supplies the default itself.
  - {id: repository, when: $flags.target == null, call: repoGet, params: repo}
  # A draft makes no tag and tells no one, so deleting it undoes everything.
  - id: draft
    call: repoCreateRelease
    params: repo
    body:
      tag_name: $flags.tag
      target_commitish: $flags.target // $steps.repository.default_branch
      name: $flags.title // $flags.tag
      body: $flags.notes
      prerelease: $flags.prerelease
      draft: true
    undo: {call: repoDeleteRelease, params: 'repo + {id: .id}'}
  - id: files
    for-each: $flags.file
    call: repoCreateReleaseAttachment
    params: 'repo + {id: $steps.draft.id, name: $item.name}'
    files: {attachment: $item}
    undo: covered
  - id: published
    when: $flags.draft | not
    call: repoEditRelease
    params: 'repo + {id: $steps.draft.id}'
    body: {draft: false}
result: |
  $steps.published // $steps.draft + {assets: $steps.files}
  | {id, tag: .tag_name, draft, url: .html_url, files: [.assets[] | {name, size, url: .browser_download_url}]}
examples:
  - --owner alice --repo website --tag v1.0.0 --notes "First release" --file example.bin
  - --owner alice --repo website --tag v1.1.0-rc1 --prerelease --draft
