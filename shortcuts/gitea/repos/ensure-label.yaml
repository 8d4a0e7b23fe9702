summary: Make a label exist with this colour and description, changing only what differs
keywords: [upsert, sync, declarative, color]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  name: {required: true, min: 1, help: The name of the label}
  color: {pattern: '^#?[0-9a-fA-F]{6}$', help: The colour as six hex digits (kept if left out)}
  description: {help: What the label is for (kept if left out)}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
  def hex: if . then "#" + (ltrimstr("#") | ascii_downcase) else null end;
  def unless($current): if . == $current then null else . end;
  def found: $steps.labels | map(select(.name == $flags.name)) | min_by(.id);
  def changes: found as $found | {
    color: ($flags.color | hex | unless($found.color | hex)),
    description: ($flags.description | unless($found.description // ""))
  };
steps:
  # Gitea accepts a second label of the same name, so only looking first avoids one.
  - id: labels
    call: issueListLabels
    params: 'repo + {page: 1, limit: 50}'
    page-all: true
  - id: created
    when: found == null
    call: issueCreateLabel
    params: repo
    body: {name: $flags.name, color: '$flags.color // "ededed" | hex', description: $flags.description}
  - id: updated
    when: found != null and (changes | any(.[]; . != null))
    call: issueEditLabel
    params: 'repo + {id: (found | .id)}'
    body: changes
result: |
  {action: (if $steps.created then "created" elif $steps.updated then "updated" else "unchanged" end)}
  + ($steps.created // $steps.updated // found | {id, name, color, description})
examples:
  - --owner alice --repo website --name bug --color d73a4a --description "Something is broken"
