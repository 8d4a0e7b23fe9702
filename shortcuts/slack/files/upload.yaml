summary: Upload a file, and share it in a channel
keywords: [send, attach, post, image, document]
flags:
  file: {type: file, required: true, help: The file to upload}
  channel: {help: "The channel's id. Without one, the file stays private"}
  title: {help: "Default: the file's name"}
  comment: {help: A message to go with it}
  thread-ts: {help: The message to reply to}
steps:
  - id: place
    call: POST /files.getUploadURLExternal
    body: {filename: $flags.file.name, length: $flags.file.size}
  - call: POST /upload/v1
    url: $steps.place.upload_url
    body-file: $flags.file
  - id: done
    call: POST /files.completeUploadExternal
    body:
      files: "[{id: $steps.place.file_id, title: ($flags.title // $flags.file.name)}]"
      channel_id: $flags.channel
      initial_comment: $flags.comment
      thread_ts: $flags.thread_ts
result: $steps.done.files[0]
examples:
  - --file example.bin --channel C0123456789 --comment 'The report'
