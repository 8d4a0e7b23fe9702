- name: text answers a message
  run: im +messages-reply --message-id om_1 --text Thanks
  exchanges:
    - request:
        method: POST
        path: &reply /open-apis/im/v1/messages/om_1/reply
        body: {msg_type: text, content: '{"text":"Thanks"}', uuid: '*'}
      reply: &sent {body: {code: 0, data: {message_id: om_2, chat_id: oc_a, create_time: '1803866400000'}}}
  result: &result {message_id: om_2, chat_id: oc_a, create_time: '2027-03-01T10:00:00+08:00'}

- name: a recording is uploaded, then sent in a thread
  run: im +messages-reply --message-id om_1 --audio note.ogg --reply-in-thread
  files: {note.ogg: sound}
  exchanges:
    - request: {method: POST, path: /open-apis/im/v1/files, contains: ["\r\nopus\r\n", sound]}
      reply: {body: {code: 0, data: {file_key: file_1}}}
    - request: {method: POST, path: *reply, body: {msg_type: audio, content: '{"file_key":"file_1"}', reply_in_thread: true, uuid: '*'}}
      reply: *sent
  result: *result

- name: a recalled message is not found
  run: im +messages-reply --message-id om_1 --markdown Thanks
  exchanges:
    - request: {method: POST, path: *reply}
      reply: {status: 400, body: {code: 230110, msg: the message is gone}}
  exit: 3

- name: two kinds of content are refused
  run: im +messages-reply --message-id om_1 --text Thanks --markdown Thanks
  exchanges: []
  exit: 2
  error: --markdown
