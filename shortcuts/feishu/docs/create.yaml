summary: Create a document or wiki page from Markdown
keywords: [write, new, 创建文档, 新建文档]
flags:
  markdown: {required: true, min: 1, help: "The content. For a file, use --from-file markdown=PATH"}
  title: {min: 1, max: 800, help: The title}
  folder-token: {help: "The drive folder (default: the root)"}
  wiki-node: {help: "The wiki page to put it under: a token or a link"}
  wiki-space: {help: The wiki space to put it at the top of}
at-most-one-of: [[folder-token, wiki-node, wiki-space]]
define: |
  def in_wiki: $flags.wiki_node != null or $flags.wiki_space != null;
  def doc_id: $steps.document.data.document.document_id // $steps.page.data.node.obj_token;
  # One call takes 1000 blocks, and a block must travel with everything inside it.
  def packed: INDEX(.descendants[]; .block_id) as $blocks
    | reduce .children_id[] as $id ([];
      [$blocks[$id] | recurse($blocks[.children[]?])] as $tree
      | if length > 0 and (.[-1].descendants | length) + ($tree | length) <= 1000
        then .[-1].children_id += [$id] | .[-1].descendants += $tree
        else . + [{children_id: [$id], descendants: $tree}] end);
  # A lone top block cannot be split. Feishu refuses the merge_info that it puts in tables itself.
  def batches:
    {children_id: (.first_level_block_ids // []),
     descendants: [.blocks[]? | if .table.property then del(.table.property.merge_info) end]}
    | if (.children_id | length) == 1 then [.] else packed end;
steps:
  - id: converted
    call: docs.blocks.convert
    body: {content_type: '"markdown"', content: $flags.markdown}
  - id: parent
    call: wiki.spaces.get-node
    when: $flags.wiki_node != null
    params: {token: '$flags.wiki_node | capture("/wiki/(?<token>\\w+)").token // .'}
  - id: page
    call: wiki.nodes.create
    when: in_wiki
    params: {space_id: $flags.wiki_space // $steps.parent.data.node.space_id}
    body: {obj_type: '"docx"', node_type: '"origin"', title: $flags.title, parent_node_token: $steps.parent.data.node.node_token}
  - id: document
    call: docs.documents.create
    when: in_wiki | not
    body: {title: $flags.title, folder_token: $flags.folder_token}
    undo:
      call: drive.files.delete
      params: {file_token: .data.document.document_id, type: '"docx"'}
  - call: docs.blocks.descendants.create
    for-each: $steps.converted.data | batches
    params: {document_id: doc_id, block_id: doc_id}
    body: $item
    undo: covered
# A shortcut cannot fetch web images, so their blocks stay empty and the result names them.
result: |
  {doc_id: doc_id, title: $flags.title, wiki_token: $steps.page.data.node.node_token,
   images_left_empty: [$steps.converted.data.block_id_to_image_urls[]?.image_url]} | map_values(select(length > 0))
examples:
  - '--title "Release notes" --markdown "Search is **faster**."'
  - '--title Onboarding --markdown "# Welcome" --wiki-space 7301234567890123456'
