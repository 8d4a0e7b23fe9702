- name: the bytes go to the URL that Slack gives
  run: files +upload --file a.txt --channel C1 --comment Here
  files: {a.txt: hello}
  exchanges:
    - request: POST /api/files.getUploadURLExternal filename=a.txt&length=5
      reply: {body: {ok: true, upload_url: "{origin}/upload/v1/xyz?sig=1", file_id: F1}}
    - {request: "POST /upload/v1/xyz?sig=1 hello", reply: {text: OK - 5}}
    - request: {method: POST, path: /api/files.completeUploadExternal, body: {files: [{id: F1, title: a.txt}], channel_id: C1, initial_comment: Here}}
      reply: {body: {ok: true, files: [{id: F1, title: a.txt}]}}
  result: {id: F1, title: a.txt}
