summary: Reply to a message with text, Markdown, an image or a file
keywords: [answer, thread, 回复消息]
flags:
  message-id: {required: true, pattern: ^om_, help: The message to answer}
  reply-in-thread: {type: boolean, help: Reply in a thread}
  text: {min: 1, help: Plain text}
  markdown: {min: 1, help: "Markdown, sent as a post"}
  image: {type: file, or-text: '^img_[\w-]+$', help: "An image of at most 10 MB, or its key (img_)"}
  file: {type: file, or-text: '^file_[\w-]+$', help: "A file of at most 30 MB, or its key (file_)"}
  audio: {type: file, or-text: '^file_[\w-]+$', help: "An Opus recording, or its key"}
  video: {type: file, or-text: '^file_[\w-]+$', help: "An MP4 video, or its key"}
  video-cover: {type: file, or-text: '^img_[\w-]+$', help: "The video's cover image, or its key"}
  content: {type: json, help: "Feishu's own content object, such as a card"}
  msg-type: {help: "The type of --content, such as interactive (default: text)"}
exactly-one-of: [[text, markdown, image, file, audio, video, content]]
define: |
  def picture: $flags.image // $flags.video_cover;
  def attachment: $flags.file // $flags.audio // $flags.video;
  def msg_type: $flags | if .text then "text" elif .markdown then "post" elif .image then "image"
    elif .file then "file" elif .audio then "audio" elif .video then "media" else .msg_type // "text" end;
  def file_type: (.name | ascii_downcase | split(".")[1:] | last // "") as $extension
    | {opus: "opus", ogg: "opus", mp4: "mp4", mov: "mp4", avi: "mp4", mkv: "mp4", webm: "mp4", pdf: "pdf",
       doc: "doc", docx: "doc", xls: "xls", xlsx: "xls", csv: "xls", ppt: "ppt", pptx: "ppt"}
    | .[$extension] // "stream";
  def content: $flags | if .text then {text}
    elif .markdown then {zh_cn: {content: [[{tag: "md", text: .markdown}]]}}
    else .content // ({file_key: ($steps.file.data.file_key // attachment),
                       image_key: ($steps.image.data.image_key // picture)} | map_values(values)) end;
checks:
  - {assert: ($flags.video == null) == ($flags.video_cover == null), message: --video and --video-cover go together}
  - {assert: $flags.msg_type == null or $flags.msg_type == msg_type, message: --msg-type does not fit the content flag}
  - {assert: '$flags.content | . == null or type == "object"', message: --content must be a JSON object}
  - {assert: all(picture | objects; .size > 0 and .size <= 10485760), message: An image must be 1 byte to 10 MB}
  - {assert: all(attachment | objects; .size > 0 and .size <= 31457280), message: A file must be 1 byte to 30 MB}
steps:
  - id: image
    call: im.images.create
    when: picture | type == "object"
    body: {image_type: '"message"'}
    files: {image: picture}
  - id: file
    call: im.files.create
    when: attachment | type == "object"
    body: {file_type: attachment | file_type, file_name: attachment | .name}
    files: {file: attachment}
  - id: sent
    call: im.messages.reply
    params: {message_id: $flags.message_id}
    body: {msg_type: msg_type, content: content | tojson, reply_in_thread: $flags.reply_in_thread}
    mock: .data.create_time = ($now * 1000 | tostring)
result: |
  $steps.sent.data | {message_id, chat_id, create_time}
  | (.create_time | values) |= (tonumber / 1000 | floor | to_rfc3339)
examples:
  - --message-id om_9e4a7c1d --text "Thanks!"
  - --message-id om_9e4a7c1d --image example.bin --reply-in-thread
