summary: Read a chat's messages as text, with senders' names and thread replies
keywords: [history, 聊天记录, 历史消息]
flags:
  chat-id: {pattern: ^oc_, help: The chat}
  user-id: {pattern: ^ou_, help: "A person's open id, for your direct chat with them"}
  start: {type: time, help: The earliest day or time}
  end: {type: time, end-of-day: true, help: The latest day or time}
  sort: {enum: [asc, desc], default: desc, help: Oldest or newest first}
  page-size: {type: integer, min: 1, max: 50, default: 50, help: Messages in a page}
  page-token: {help: "Where to go on from, as the previous page gave it"}
exactly-one-of: [[chat-id, user-id]]
checks:
  - {assert: $flags.user_id == null or $identity == "user", message: "--user-id needs a user login; the bot takes --chat-id"}
  - {assert: $flags.end == null or $flags.end.unix >= $flags.start.unix, message: --end is before --start}
steps:
  - id: direct
    call: im.chats.direct
    when: $flags.user_id != null
    params: {chatter_id_type: '"open_id"'}
    body: {chatter_ids: [$flags.user_id]}
    expect:
      - {assert: .data.p2p_chats | length > 0, message: You have no direct chat with that person, error: not_found}
  - id: page
    call: im.messages.list
    params:
      container_id_type: '"chat"'
      container_id: $flags.chat_id // $steps.direct.data.p2p_chats[0].chat_id
      start_time: $flags.start | if . then .unix | tostring else null end
      end_time: $flags.end | if . then .unix | tostring else null end
      sort_type: if $flags.sort == "asc" then "ByCreateTimeAsc" else "ByCreateTimeDesc" end
      with_sender_name: true
      page_size: $flags.page_size
      page_token: $flags.page_token
  - id: threads
    call: im.messages.list
    for-each: '[$steps.page.data.items[]? | .thread_id | values | select(. != "")] | unique'
    params: {container_id_type: '"thread"', container_id: $item, with_sender_name: true, page_size: 50}
    allow: [not_found, permission_denied]
# A mention is a key such as @_user_1 in the text. Cards and the like keep their JSON.
result: |
  def post: (if .content then . else first(.[]) end) as $post
    | [($post.title | values | select(. != "")),
       ($post.content[] | map(.text // (.user_name | values | "@" + .) // "[\(.tag)]") | join(""))] | join("\n");
  def text: . as $message | .body.content as $raw
    | try ($raw | fromjson | $message.msg_type as $type
      | if $type == "text" then .text elif $type == "post" then post
        elif .file_key or .image_key then "[\($type): \([.file_name, .file_key // .image_key | values] | join(" "))]"
        else $raw end
      | gsub("(?<key>@_user_[0-9]+)"; .key as $key | first($message.mentions[]? | select(.key == $key) | "@" + .name) // $key)
    ) catch $raw;
  def shown: {message_id, msg_type, content: text, sender: (.sender | {id, sender_type, name: .sender_name}),
              create_time: (.create_time | tonumber / 1000 | floor | to_rfc3339), deleted, updated}
    + ({thread_id, reply_to: .parent_id, mentions} | map_values(select(length > 0)));
  def replies: . as $root
    | first($steps.threads[].data | select(any(.items[]?; .thread_id == $root.thread_id))
      | {thread_replies: [.items[] | select(.message_id != $root.message_id) | shown], thread_has_more: .has_more}) // {};
  $steps.page.data | {messages: [.items[]? | shown + replies], total: (.items | length), has_more, page_token}
rows: messages
more: $steps.page.data.has_more
next-page: {flag: page-token, value: $steps.page.data.page_token}
columns: [create_time, sender.name, content, message_id]
examples:
  - --chat-id oc_2c7d4e9f
  - --user-id ou_8b3e6d2f --start yesterday --sort asc
