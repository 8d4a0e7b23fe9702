summary: Commit a text file, creating or replacing it, unless it already has this content
keywords: [write, upload, edit, save, push, upsert]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  path: {required: true, min: 1, aliases: [filepath], help: The file's path in the repository}
  content: {required: true, help: 'The text; for a local file, --from-file content=PATH'}
  branch: {help: The branch (the default one if left out)}
  message: {help: The commit message}
define: |
  def file: {owner: $flags.owner, repo: $flags.repo, filepath: $flags.path};
  def encoded: $flags.content | @base64;
  def change: {content: encoded, branch: $flags.branch, message: $flags.message};
steps:
  - id: found
    call: repoGetContents
    params: 'file + {ref: $flags.branch}'
    allow: [not_found]
    expect:
      - {assert: 'type == "object"', message: that path is a folder, error: invalid_input}
  - id: created
    when: $steps.found == null
    call: repoCreateFile
    params: file
    body: change
  - id: updated
    when: $steps.found != null and $steps.found.content != encoded
    call: repoUpdateFile
    params: file
    body: 'change + {sha: $steps.found.sha}'
result: |
  ($steps.created // $steps.updated) as $written
  | {action: (if $steps.created then "created" elif $steps.updated then "updated" else "unchanged" end)}
  + ($written.content // $steps.found | {path, sha, url: .html_url})
  + {commit: $written.commit.sha}
examples:
  - --owner alice --repo website --path docs/hello.md --content Hello --message "Say hello"
