- name: a file goes to a folder under another name, with its size
  run: drive +upload --file a.txt --name notes.txt --folder-token Folder1
  files: {a.txt: hello}
  exchanges:
    - request:
        method: POST
        path: &upload /open-apis/drive/v1/files/upload_all
        contains: ["\r\nnotes.txt\r\n", "\r\nexplorer\r\n", "\r\nFolder1\r\n", "\r\n5\r\n", "\r\nhello\r\n"]
      reply: &uploaded {body: {code: 0, data: {file_token: File1}}}
  result: {file_token: File1, file_name: notes.txt, size: 5}

- name: by default it keeps its name and goes to the root
  run: drive +upload --file a.txt
  files: {a.txt: hello}
  exchanges:
    - request: {method: POST, path: *upload, contains: ["\r\na.txt\r\n", "name=\"parent_node\"\r\n\r\n\r\n"]}
      reply: *uploaded
  result: {file_token: File1, file_name: a.txt, size: 5}

- name: an empty file is refused
  run: drive +upload --file a.txt
  files: {a.txt: ''}
  exchanges: []
  exit: 2
  error: 1 byte to 20 MB
