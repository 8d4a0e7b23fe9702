summary: Upload a file of at most 20 MB to a folder
keywords: [put, 上传文件, 云盘]
flags:
  file: {type: file, required: true, help: The file}
  folder-token: {help: "The folder (default: the root)"}
  name: {min: 1, max: 250, help: "Its name in the drive (default: the file's own)"}
checks:
  - {assert: $flags.file.size > 0 and $flags.file.size <= 20971520, message: The file must be 1 byte to 20 MB}
define: 'def name: $flags.name // $flags.file.name;'
steps:
  - id: uploaded
    call: drive.files.upload-all
    body:
      file_name: name
      parent_type: '"explorer"'
      parent_node: $flags.folder_token // ""
      size: $flags.file.size
    files: {file: $flags.file}
result: '{file_token: $steps.uploaded.data.file_token, file_name: name, size: $flags.file.size}'
examples:
  - --file example.bin
  - --file example.bin --name report.pdf --folder-token Fp3Wf8KtLlN2dQd6RzVc9JmXnAb
