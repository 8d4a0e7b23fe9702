summary: Find group chats by keyword or by who is in them
keywords: [group, 搜索群, 找群]
flags:
  query: {min: 1, max: 64, help: Words to look for}
  member-ids: {type: list, pattern: ^ou_, max: 50, help: Open ids of people in the chat}
  search-types: {type: list, enum: [private, external, public_joined, public_not_joined], help: The kinds of chat}
  is-manager: {type: boolean, help: Only chats that you own or manage}
  disable-search-by-user: {type: boolean, help: Do not match the query against members' names}
  sort-by: {enum: [create_time_desc, update_time_desc, member_count_desc], help: The order}
  page-size: {type: integer, min: 1, max: 100, default: 20, help: Chats in a page}
  page-token: {help: "Where to go on from, as the previous page gave it"}
at-least-one-of: [[query, member-ids]]
steps:
  - id: found
    call: im.chats.advanced-search
    params: {page_size: $flags.page_size, page_token: $flags.page_token}
    body:
      # Feishu matches a query with a hyphen only inside double quotes.
      query: $flags.query | if . and contains("-") and (startswith("\"") | not) then tojson else . end
      filter: |
        $flags | {search_types, member_ids, is_manager, disable_search_by_user}
        | map_values(select(. != null and . != [])) | if . == {} then null else . end
      sorter: $flags.sort_by
result: '$steps.found.data | {chats: [.items[]?.meta_data], total, has_more, page_token}'
rows: chats
more: $steps.found.data.has_more
next-page: {flag: page-token, value: $steps.found.data.page_token}
columns: [chat_id, name, description, external]
examples:
  - --query Product
  - --member-ids ou_8b3e6d2f --sort-by update_time_desc
