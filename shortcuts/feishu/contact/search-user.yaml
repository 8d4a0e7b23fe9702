summary: Find people by name
keywords: [colleague, lookup, 搜索用户, 找人]
identity: user-only
flags:
  query: {required: true, min: 1, help: Part of a name}
  page-size: {type: integer, min: 1, max: 200, default: 20, help: People in a page}
  page-token: {help: "Where to go on from, as the previous page gave it"}
steps:
  - id: found
    call: contact.users.search
    params: {query: $flags.query, page_size: $flags.page_size, page_token: $flags.page_token}
result: |
  $steps.found.data
  | {users: [.users[]? | if .avatar then .avatar |= {avatar_origin} else . end], has_more, page_token}
rows: users
more: $steps.found.data.has_more
next-page: {flag: page-token, value: $steps.found.data.page_token}
columns: [name, open_id, user_id, department_ids]
examples:
  - --query Wei
