summary: Read a document or wiki page as Markdown
keywords: [get, content, 读取文档, 文档内容]
flags:
  doc:
    required: true
    aliases: [doc-id]
    pattern: '^[\w-]+$|/(docx|wiki)/\w'
    help: The document's id, or a link with /docx/ or /wiki/
define: |
  def link: $flags.doc | capture("/(?<kind>docx|wiki)/(?<token>\\w+)") // {kind: "docx", token: .};
  def doc_id: $steps.page.data.node.obj_token // (link | .token);
steps:
  - id: page
    call: wiki.spaces.get-node
    when: link | .kind == "wiki"
    params: {token: link | .token}
    expect:
      - {assert: .data.node.obj_type == "docx", message: That wiki page is not a document, error: invalid_input}
  - id: about
    call: docs.documents.get
    params: {document_id: doc_id}
  - id: text
    call: docs.content.get
    params: {doc_token: doc_id, doc_type: '"docx"', content_type: '"markdown"'}
result: '{doc_id: doc_id, title: $steps.about.data.document.title, markdown: $steps.text.data.content}'
examples:
  - --doc-id Kq7Rd2XwMoT4vBx9LcEn5HsZnYf
  - --doc https://example.feishu.cn/wiki/Wn5Tw3GhPiK8yCk2MbRc7DvLnQe
