- name: text goes to a chat as JSON in a string, with a made-up key
  run: im +messages-send --chat-id oc_a --text '@alice said "你好"'
  exchanges:
    - request:
        method: POST
        path: &messages /open-apis/im/v1/messages
        query: {receive_id_type: chat_id}
        body: {receive_id: oc_a, msg_type: text, content: '{"text":"@alice said \"你好\""}', uuid: '*'}
      reply: &sent {body: {code: 0, data: {message_id: om_1, chat_id: oc_a, create_time: '1803866400000'}}}
  result: &result {message_id: om_1, chat_id: oc_a, create_time: '2027-03-01T10:00:00+08:00'}

- name: Markdown goes to a person as a post
  run: im +messages-send --user-id ou_a --markdown '**Done**' --idempotency-key build-42
  exchanges:
    - request:
        method: POST
        path: *messages
        query: {receive_id_type: open_id}
        body: {receive_id: ou_a, msg_type: post, content: '{"zh_cn":{"content":[[{"tag":"md","text":"**Done**"}]]}}', uuid: '*'}
      reply: *sent
  result: *result

- name: an image is uploaded first
  run: im +messages-send --chat-id oc_a --image chart.png
  files: {chart.png: pixels}
  exchanges:
    - &image
      request: {method: POST, path: /open-apis/im/v1/images, contains: ['name="image_type"', message, 'name="image"', pixels]}
      reply: {body: {code: 0, data: {image_key: img_1}}}
    - &picture
      request: {method: POST, path: *messages, body: {receive_id: oc_a, msg_type: image, content: '{"image_key":"img_1"}', uuid: '*'}}
      reply: *sent
  result: *result

- name: an image's key is sent as it is
  run: im +messages-send --chat-id oc_a --image img_1
  exchanges: [*picture]
  result: *result

- name: a file is uploaded under its name, typed by its extension
  run: im +messages-send --chat-id oc_a --file Sales.CSV
  files: {Sales.CSV: 'north,120'}
  exchanges:
    - request: {method: POST, path: &files /open-apis/im/v1/files, contains: ["\r\nxls\r\n", "\r\nSales.CSV\r\n", 'north,120']}
      reply: &uploaded {body: {code: 0, data: {file_key: file_1}}}
    - &attachment
      request: {method: POST, path: *messages, body: {receive_id: oc_a, msg_type: file, content: '{"file_key":"file_1"}', uuid: '*'}}
      reply: *sent
  result: *result

- name: a file named like a key is still uploaded, as a stream
  run: im +messages-send --chat-id oc_a --file file_list
  files: {file_list: hello}
  exchanges:
    - request: {method: POST, path: *files, contains: ["\r\nstream\r\n", hello]}
      reply: *uploaded
    - *attachment
  result: *result

- name: a video is sent with its cover
  run: im +messages-send --chat-id oc_a --video demo.mp4 --video-cover chart.png
  files: {demo.mp4: frames, chart.png: pixels}
  exchanges:
    - *image
    - request: {method: POST, path: *files, contains: ["\r\nmp4\r\n", frames]}
      reply: *uploaded
    - request:
        method: POST
        path: *messages
        body: {receive_id: oc_a, msg_type: media, content: '{"file_key":"file_1","image_key":"img_1"}', uuid: '*'}
      reply: *sent
  result: *result

- name: raw content goes with its type
  run: im +messages-send --chat-id oc_a --msg-type interactive --content '{"elements":[]}'
  exchanges:
    - request: {method: POST, path: *messages, body: {receive_id: oc_a, msg_type: interactive, content: '{"elements":[]}', uuid: '*'}}
      reply: *sent
  result: *result

- name: a bot that is not in the chat is not permitted
  run: im +messages-send --chat-id oc_a --text Hello --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges:
    - request: {method: POST, path: /open-apis/auth/v3/tenant_access_token/internal, body: {app_id: cli_a, app_secret: secret}}
      reply: {body: {code: 0, tenant_access_token: t-bot, expire: 7200}}
    - request: {method: POST, path: *messages}
      reply: {status: 400, body: {code: 230002, msg: not in the chat}}
  exit: 4
  error: not in the chat

- name: two receivers are refused
  run: im +messages-send --chat-id oc_a --user-id ou_a --text Hello
  exchanges: []
  exit: 2
  error: --user-id

- name: no content is refused
  run: im +messages-send --chat-id oc_a
  exchanges: []
  exit: 2
  error: --text

- name: a person's id given as a chat's is refused
  run: im +messages-send --chat-id ou_a --text Hello
  exchanges: []
  exit: 2
  error: chat-id

- name: a type that contradicts the content is refused
  run: im +messages-send --chat-id oc_a --text Hello --msg-type image
  exchanges: []
  exit: 2
  error: --msg-type

- name: a video without a cover is refused
  run: im +messages-send --chat-id oc_a --video file_1
  exchanges: []
  exit: 2
  error: --video-cover

- name: an empty file is refused
  run: im +messages-send --chat-id oc_a --file empty.txt
  files: {empty.txt: ''}
  exchanges: []
  exit: 2
  error: 1 byte to 30 MB

- name: a missing file is not mistaken for a key
  run: im +messages-send --chat-id oc_a --file file_list.txt
  exchanges: []
  exit: 2
  error: file_list.txt
