- name: Markdown is converted, and its blocks go under the new document without merge_info
  run: docs +create --title Notes --folder-token Folder1 --from-file markdown=notes.md
  files: {notes.md: '| a |'}
  exchanges:
    - request:
        method: POST
        path: &convert /open-apis/docx/v1/documents/blocks/convert
        body: {content_type: markdown, content: '| a |'}
      reply:
        body:
          code: 0
          data:
            first_level_block_ids: [table, picture]
            blocks:
              - {block_id: picture, block_type: 27}
              - {block_id: cell, block_type: 32}
              - {block_id: table, block_type: 31, children: [cell], table: {property: {row_size: 1, merge_info: [{row_span: 1}]}}}
            block_id_to_image_urls: [{block_id: picture, image_url: 'https://example.com/a.png'}]
    - request: {method: POST, path: &documents /open-apis/docx/v1/documents, body: {title: Notes, folder_token: Folder1}}
      reply: &created {body: {code: 0, data: {document: {document_id: Doc1}}}}
    - request:
        method: POST
        path: &insert /open-apis/docx/v1/documents/Doc1/blocks/Doc1/descendant
        query: {client_token: '*'}
        body:
          children_id: [table, picture]
          descendants:
            - {block_id: table, block_type: 31, children: [cell], table: {property: {row_size: 1}}}
            - {block_id: cell, block_type: 32}
            - {block_id: picture, block_type: 27}
      reply: &done {body: {code: 0, data: {}}}
  result: {doc_id: Doc1, title: Notes, images_left_empty: ['https://example.com/a.png']}

- name: under a wiki page, the space is looked up
  run: docs +create --title Notes --markdown Hello --wiki-node https://example.feishu.cn/wiki/Node1
  exchanges:
    - &hello
      request: {method: POST, path: *convert}
      reply: {body: {code: 0, data: {first_level_block_ids: [b1], blocks: [{block_id: b1, block_type: 2}]}}}
    - request: {method: GET, path: /open-apis/wiki/v2/spaces/get_node, query: {token: Node1}}
      reply: {body: {code: 0, data: {node: {space_id: '7', node_token: Node1}}}}
    - request:
        method: POST
        path: &nodes /open-apis/wiki/v2/spaces/7/nodes
        body: {obj_type: docx, node_type: origin, title: Notes, parent_node_token: Node1}
      reply: &page {body: {code: 0, data: {node: {node_token: Node2, obj_token: Doc1}}}}
    - {request: {method: POST, path: *insert}, reply: *done}
  result: {doc_id: Doc1, title: Notes, wiki_token: Node2}

- name: a document that cannot be filled is deleted again
  run: docs +create --markdown Hello
  exchanges:
    - *hello
    - {request: {method: POST, path: *documents, body: {}}, reply: *created}
    - &refused {request: {method: POST, path: *insert}, reply: {status: 400, body: {code: 1770001, msg: bad block}}}
    - &delete {request: {method: DELETE, path: /open-apis/drive/v1/files/Doc1, query: {type: docx}}, reply: *done}
  exit: 2
  error: bad block

- name: a wiki page that cannot be filled is left standing
  run: docs +create --markdown Hello --wiki-space 7
  exchanges:
    - *hello
    - {request: {method: POST, path: *nodes, body: {obj_type: docx, node_type: origin}}, reply: *page}
    - *refused
  exit: 8
  error: Node2

- name: over 1000 blocks go in several calls, and a block stays with its children
  run: docs +create --markdown Long
  exchanges:
    - &long
      request: {method: POST, path: *convert}
      reply:
        body:
          code: 0
          data:
            # Repeating ids makes trees of 421 blocks each, so two fit in a call and the third does not.
            first_level_block_ids: [a, b, c]
            blocks:
              - {block_id: a, block_type: 12, children: &twenty [m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m, m]}
              - {block_id: b, block_type: 12, children: *twenty}
              - {block_id: c, block_type: 12, children: *twenty}
              - {block_id: m, block_type: 12, children: [z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z]}
              - {block_id: z, block_type: 12}
    - {request: {method: POST, path: *documents}, reply: *created}
    - {request: {method: POST, path: *insert, body: {children_id: [a, b], descendants: '*'}}, reply: *done}
    - {request: {method: POST, path: *insert, body: {children_id: [c], descendants: '*'}}, reply: *done}
  result: {doc_id: Doc1}

- name: deleting the document also undoes the blocks that went in
  run: docs +create --markdown Long
  exchanges:
    - *long
    - {request: {method: POST, path: *documents}, reply: *created}
    - {request: {method: POST, path: *insert}, reply: *done}
    - *refused
    - *delete
  exit: 2

- name: two places are refused
  run: docs +create --markdown Hello --folder-token Folder1 --wiki-space 7
  exchanges: []
  exit: 2
  error: --wiki-space
