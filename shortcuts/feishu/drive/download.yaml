summary: Download a file to --output, or to standard output
keywords: [get, save, 下载文件, 云盘]
flags:
  file-token: {required: true, pattern: '^[\w-]+$|/file/\w', help: "The file's token, or a link with /file/"}
steps:
  - call: drive.files.download
    params: {file_token: '$flags.file_token | capture("/file/(?<token>\\w+)").token // .'}
    download: true
examples:
  - --file-token Dr4Gb7MzCoS1wHx5YtKc2NqVnEp --output report.pdf
