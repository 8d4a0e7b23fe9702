- name: a page has text with names for mentions, and says that more follow
  run: im +chat-messages-list --chat-id oc_a --start 2027-03-01 --end 2027-03-01 --sort asc --page-size 1 --page-token p1
  exchanges:
    - request:
        method: GET
        path: &messages /open-apis/im/v1/messages
        query:
          container_id_type: chat
          container_id: oc_a
          start_time: '1803830400'
          end_time: '1803916799'
          sort_type: ByCreateTimeAsc
          with_sender_name: 'true'
          page_size: '1'
          page_token: p1
      reply:
        body:
          code: 0
          data:
            has_more: true
            page_token: p2
            items:
              - message_id: om_2
                parent_id: om_1
                msg_type: text
                create_time: &ten '1803866400000'
                deleted: false
                updated: false
                sender: {id: ou_me, id_type: open_id, sender_type: user, sender_name: Li Na}
                body: {content: '{"text":"@_user_1 and @_user_10, look"}'}
                mentions: &mentions [{key: '@_user_1', id: ou_a, name: Wei}, {key: '@_user_10', id: ou_b, name: Fang}]
  result:
    messages:
      - message_id: om_2
        msg_type: text
        content: '@Wei and @Fang, look'
        sender: {id: ou_me, sender_type: user, name: Li Na}
        create_time: '2027-03-01T10:00:00+08:00'
        deleted: false
        updated: false
        reply_to: om_1
        mentions: *mentions
    total: 1
    has_more: true
    page_token: p2
  error: more_pages

- name: posts, attachments, cards and recalled messages all become text
  run: im +chat-messages-list --chat-id oc_a --jq '.messages | map(.content)'
  exchanges:
    - request: {method: GET, path: *messages}
      reply:
        body:
          code: 0
          data:
            items:
              - msg_type: post
                create_time: *ten
                body:
                  content: >-
                    {"title":"Plan","content":[[{"tag":"text","text":"Ask "},{"tag":"at","user_name":"Wei"}],[{"tag":"img"}]]}
              - {msg_type: image, create_time: *ten, body: {content: '{"image_key":"img_1"}'}}
              - {msg_type: file, create_time: *ten, body: {content: '{"file_key":"file_1","file_name":"a.pdf"}'}}
              - {msg_type: interactive, create_time: *ten, body: {content: '{"elements":[]}'}}
              - {msg_type: text, create_time: *ten, deleted: true, body: {content: This message was recalled}}
  result: ["Plan\nAsk @Wei\n[img]", '[image: img_1]', '[file: a.pdf file_1]', '{"elements":[]}', This message was recalled]

- name: a thread's replies come under its first message, and a thread that cannot be read is left out
  run: im +chat-messages-list --chat-id oc_a --jq '.messages | map([.content, [.thread_replies[]?.content]])'
  exchanges:
    - request: {method: GET, path: *messages}
      reply:
        body:
          code: 0
          data:
            items:
              - &root {message_id: om_1, thread_id: omt_1, msg_type: text, create_time: *ten, body: {content: '{"text":"Lunch?"}'}}
              - {message_id: om_3, thread_id: omt_2, msg_type: text, create_time: *ten, body: {content: '{"text":"Later"}'}}
    - request:
        method: GET
        path: *messages
        query: {container_id_type: thread, container_id: omt_1, with_sender_name: 'true', page_size: '50'}
      reply:
        body:
          code: 0
          data:
            items:
              - *root
              - {message_id: om_2, thread_id: omt_1, msg_type: text, create_time: *ten, body: {content: '{"text":"Yes"}'}}
    - request: {method: GET, path: *messages}
      reply: {status: 400, body: {code: 230027, msg: not allowed}}
  result: [['Lunch?', ['Yes']], [Later, []]]

- name: a person's id is turned into the direct chat
  run: im +chat-messages-list --user-id ou_a
  exchanges:
    - request: &direct
        method: POST
        path: /open-apis/im/v1/chat_p2p/batch_query
        query: {chatter_id_type: open_id}
        body: {chatter_ids: [ou_a]}
      reply: {body: {code: 0, data: {p2p_chats: [{chat_id: oc_direct}]}}}
    - request:
        method: GET
        path: *messages
        query: {container_id_type: chat, container_id: oc_direct, sort_type: ByCreateTimeDesc, with_sender_name: 'true', page_size: '50'}
      reply: {body: {code: 0, data: {has_more: false}}}
  result: {messages: [], total: 0, has_more: false, page_token: null}

- name: no direct chat is not found
  run: im +chat-messages-list --user-id ou_a
  exchanges:
    - {request: *direct, reply: {body: {code: 0, data: {}}}}
  exit: 3
  error: no direct chat

- name: the bot cannot look up a direct chat
  run: im +chat-messages-list --user-id ou_a --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges: []
  exit: 2
  error: --chat-id
