- name: an id gives the title and the Markdown
  run: docs +fetch --doc-id Doc1
  exchanges:
    - &about
      request: {method: GET, path: /open-apis/docx/v1/documents/Doc1}
      reply: {body: {code: 0, data: {document: {document_id: Doc1, title: Notes}}}}
    - &text
      request: {method: GET, path: /open-apis/docs/v1/content, query: {doc_token: Doc1, doc_type: docx, content_type: markdown}}
      reply: {body: {code: 0, data: {content: "# Notes\n"}}}
  result: &result {doc_id: Doc1, title: Notes, markdown: "# Notes\n"}

- name: a link is cut down to its id
  run: docs +fetch --doc 'https://example.feishu.cn/docx/Doc1?from=chat#part'
  exchanges: [*about, *text]
  result: *result

- name: a wiki link is followed to its document
  run: docs +fetch --doc https://example.feishu.cn/wiki/Node1
  exchanges:
    - request: &node {method: GET, path: /open-apis/wiki/v2/spaces/get_node, query: {token: Node1}}
      reply: {body: {code: 0, data: {node: {obj_type: docx, obj_token: Doc1}}}}
    - *about
    - *text
  result: *result

- name: a wiki page that is a spreadsheet is refused
  run: docs +fetch --doc https://example.feishu.cn/wiki/Node1
  exchanges:
    - {request: *node, reply: {body: {code: 0, data: {node: {obj_type: sheet, obj_token: Sheet1}}}}}
  exit: 2
  error: not a document

- name: a link to anything else is refused
  run: docs +fetch --doc https://example.feishu.cn/sheets/Sheet1
  exchanges: []
  exit: 2
  error: --doc

- name: a deleted document is not found
  run: docs +fetch --doc Doc1
  exchanges:
    - request: {method: GET, path: /open-apis/docx/v1/documents/Doc1}
      reply: {status: 400, body: {code: 1770003, msg: deleted}}
  exit: 3
