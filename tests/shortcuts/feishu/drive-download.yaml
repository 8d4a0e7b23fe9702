- name: the bytes go to standard output
  run: drive +download --file-token File1
  exchanges:
    - &download
      request: &request {method: GET, path: /open-apis/drive/v1/files/File1/download}
      reply: {headers: {content-type: application/octet-stream}, text: hello}
  stdout: hello

- name: a link is cut down to its token
  run: drive +download --file-token 'https://example.feishu.cn/file/File1?from=chat'
  exchanges: [*download]
  stdout: hello

- name: an error inside HTTP 200 is not taken for the file
  run: drive +download --file-token File1
  exchanges:
    - {request: *request, reply: {body: {code: 1061007, msg: deleted}}}
  exit: 3
  stdout: ''
