summary: Create a release, upload its files and publish it, or leave nothing behind
keywords: [assets, ship, cut, version, binaries]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  tag: {required: true, min: 1, help: 'The tag, which is made if it does not exist'}
  target: {help: The branch or commit for a new tag (the default branch if left out)}
  title: {help: The title (the tag if left out)}
  notes: {help: The release notes in Markdown}
  generate-notes: {type: boolean, help: Add notes that GitHub writes from the merged pull requests}
  file: {type: files, help: A file to attach (repeat for more)}
  prerelease: {type: boolean, help: Mark it as not ready for production}
  draft: {type: boolean, help: Stop before publishing}
checks:
  - assert: $flags.file | map(.name) | length == (unique | length)
    message: two files have the same name
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
steps:
  # A draft makes no tag and tells no one, so deleting it undoes everything.
  - id: draft
    call: repos/create-release
    params: repo
    body:
      tag_name: $flags.tag
      target_commitish: $flags.target
      name: $flags.title // $flags.tag
      body: $flags.notes
      generate_release_notes: $flags.generate_notes
      prerelease: $flags.prerelease
      draft: true
    undo: {call: repos/delete-release, params: 'repo + {release_id: .id}'}
  - id: files
    for-each: $flags.file
    call: repos/upload-release-asset
    params: 'repo + {release_id: $steps.draft.id, name: $item.name}'
    body-file: $item
    undo: covered
  - id: published
    when: $flags.draft | not
    call: repos/update-release
    params: 'repo + {release_id: $steps.draft.id}'
    body: {draft: false}
result: |
  $steps.published // $steps.draft + {assets: $steps.files}
  | {id, tag: .tag_name, draft, url: .html_url, files: [.assets[] | {name, size, url: .browser_download_url}]}
examples:
  - --owner octocat --repo hello-world --tag v1.0.0 --generate-notes --file example.bin
  - --owner octocat --repo hello-world --tag v1.1.0-rc1 --prerelease --draft
