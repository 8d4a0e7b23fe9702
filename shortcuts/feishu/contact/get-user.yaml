summary: Show a person, or yourself
keywords: [whoami, me, profile, 用户信息]
flags:
  user-id: {min: 1, help: "The person's id (default: you)"}
  user-id-type: {enum: [open_id, union_id, user_id], default: open_id, help: The kind of id}
checks:
  - assert: $flags.user_id != null or $identity == "user"
    message: The bot must say whom to look up, with --user-id
steps:
  - id: me
    call: contact.users.me
    when: $flags.user_id == null
  # A user may read any colleague's name, but full profiles only within the app's contact range.
  - id: names
    call: contact.users.basic-batch
    when: $flags.user_id != null and $identity == "user"
    params: {user_id_type: $flags.user_id_type}
    body: {user_ids: [$flags.user_id]}
    expect:
      - {assert: .data.users | length > 0, message: Nobody has that id, error: not_found}
  - id: profile
    call: contact.users.get
    when: $identity == "bot"
    params: {user_id: $flags.user_id, user_id_type: $flags.user_id_type}
result: '{user: ($steps | .me.data // .profile.data.user // .names.data.users[0])}'
examples:
  - ""
  - --user-id ou_8b3e6d2f
