summary: Make a label exist with this colour and description, changing only what differs
keywords: [upsert, sync, declarative, color]
flags:
  owner: {required: true, help: The user or organisation that owns the repository}
  repo: {required: true, help: The name of the repository}
  name: {required: true, min: 1, help: The name of the label}
  color: {pattern: '^#?[0-9a-fA-F]{6}$', help: The colour as six hex digits (kept if left out)}
  description: {max: 100, help: What the label is for (kept if left out)}
define: |
  def repo: {owner: $flags.owner, repo: $flags.repo};
  def color: $flags.color | if . then ltrimstr("#") | ascii_downcase else null end;
  def unless($current): if . == $current then null else . end;
  # GitHub finds a label whatever its case, so the name itself may differ.
  def changes: $steps.found as $found | {
    new_name: ($flags.name | unless($found.name)),
    color: (color | unless($found.color | ascii_downcase)),
    description: ($flags.description | unless($found.description // ""))
  };
steps:
  - id: found
    call: issues/get-label
    params: 'repo + {name: $flags.name}'
    allow: [not_found]
  - id: created
    when: $steps.found == null
    call: issues/create-label
    params: repo
    body: {name: $flags.name, color: color, description: $flags.description}
  - id: updated
    when: $steps.found != null and (changes | any(.[]; . != null))
    call: issues/update-label
    params: 'repo + {name: $steps.found.name}'
    body: changes
result: |
  {action: (if $steps.created then "created" elif $steps.updated then "updated" else "unchanged" end)}
  + ($steps.created // $steps.updated // $steps.found | {id, name, color, description})
examples:
  - --owner octocat --repo hello-world --name bug --color d73a4a --description "Something is broken"
