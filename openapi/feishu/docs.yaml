openapi: 3.0.3
info: {title: Feishu docs, version: '1'}
tags: [{name: docs, description: Documents and their blocks}]

paths:
  /open-apis/docx/v1/documents:
    post:
      operationId: docs.documents.create
      summary: Create an empty document
      description: At most 3 a second. Content is added afterwards, as blocks.
      security: [{user: ['docx:document:create']}, {bot: []}]
      x-ocli-keywords: [创建文档, 新建文档]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                title:
                  type: string
                  description: The title.
                  minLength: 1
                  maxLength: 800
                  example: Release notes
                folder_token: {type: string, description: The folder. The root when left out.}
      responses: {'200': {$ref: '#/components/responses/Document'}}

  /open-apis/docx/v1/documents/{document_id}:
    parameters: [{$ref: '#/components/parameters/DocumentId'}]
    get:
      operationId: docs.documents.get
      summary: Get a document's title and revision
      security: [{user: ['docx:document:readonly']}, {bot: []}]
      x-ocli-keywords: [文档信息]
      responses: {'200': {$ref: '#/components/responses/Document'}}

  /open-apis/docx/v1/documents/{document_id}/raw_content:
    parameters: [{$ref: '#/components/parameters/DocumentId'}]
    get:
      operationId: docs.documents.raw-content
      summary: Read a document as plain text
      security: [{user: ['docx:document:readonly']}, {bot: []}]
      x-ocli-keywords: [纯文本, 文档内容]
      parameters:
        - name: lang
          in: query
          description: The language of mentioned names.
          schema: {type: integer, enum: [0, 1, 2], default: 0}
      responses:
        '200':
          description: The text.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      content: {type: string, example: "Release notes\nSearch is faster.\n"}

  /open-apis/docs/v1/content:
    get:
      operationId: docs.content.get
      summary: Read a document as Markdown
      security: [{user: ['docs:document.content:read']}, {bot: []}]
      x-ocli-keywords: [文档内容, 读取文档]
      parameters:
        - name: doc_token
          in: query
          required: true
          description: The document's id, of 22 to 27 characters.
          schema: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
        - name: doc_type
          in: query
          required: true
          description: The kind of document.
          schema: {type: string, enum: [docx], default: docx}
        - name: content_type
          in: query
          required: true
          description: The form of the reply.
          schema: {type: string, enum: [markdown], default: markdown}
        - name: lang
          in: query
          description: The language of mentioned names.
          schema: {type: string, enum: [zh, en, ja]}
      responses:
        '200':
          description: The Markdown.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      content:
                        type: string
                        example: "# Release notes\n\n- Search is faster.\n- Exports keep their links.\n"

  /open-apis/docx/v1/documents/{document_id}/blocks:
    parameters: [{$ref: '#/components/parameters/DocumentId'}]
    get:
      operationId: docs.blocks.list
      summary: List all of a document's blocks
      security: [{user: ['docx:document:readonly']}, {bot: []}]
      x-ocli-keywords: [文档块]
      x-ocli-columns: [block_id, block_type, parent_id]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 500, default: 500}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: '#/components/parameters/Revision'
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Blocks'}}

  /open-apis/docx/v1/documents/blocks/convert:
    post:
      operationId: docs.blocks.convert
      summary: Turn Markdown or HTML into blocks, storing nothing
      security: [{user: ['docx:document.block:convert']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [转换]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [content_type, content]
              properties:
                content_type:
                  type: string
                  description: The form of the content.
                  enum: [markdown, html]
                  default: markdown
                content: {type: string, description: The text., maxLength: 10485760, example: Hello}
      responses:
        '200':
          description: The blocks, under temporary ids.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      first_level_block_ids: {type: array, items: {type: string}, example: [b1]}
                      blocks: {type: array, items: {$ref: '#/components/schemas/Block'}}
                      block_id_to_image_urls:
                        type: array
                        items:
                          type: object
                          properties:
                            block_id: {type: string}
                            image_url: {type: string}
                        example: []

  /open-apis/docx/v1/documents/{document_id}/blocks/{block_id}:
    parameters:
      - $ref: '#/components/parameters/DocumentId'
      - $ref: '#/components/parameters/BlockId'
    get:
      operationId: docs.blocks.get
      summary: Get a block
      security: [{user: ['docx:document:readonly']}, {bot: []}]
      x-ocli-keywords: [文档块]
      parameters:
        - $ref: '#/components/parameters/Revision'
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: The block.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      block: {$ref: '#/components/schemas/Block'}
    patch:
      operationId: docs.blocks.patch
      summary: Update a block's text, style or table
      security: [{user: ['docx:document:write_only']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [更新块, 编辑文档]
      parameters:
        - $ref: '#/components/parameters/Revision'
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: true
              properties:
                update_text_elements:
                  type: object
                  description: New text for the block.
                  required: [elements]
                  properties:
                    elements: {type: array, items: {type: object}}
                  example: {elements: [{text_run: {content: Hello}}]}
                update_text_style:
                  type: object
                  description: A new style, and the numbers of the style fields to change.
                  required: [style, fields]
                  properties:
                    style: {type: object}
                    fields: {type: array, items: {type: integer}}
                insert_table_row:
                  type: object
                  description: Adds a row to a table.
                  required: [row_index]
                  properties:
                    row_index: {type: integer}
                insert_table_column:
                  type: object
                  description: Adds a column to a table.
                  required: [column_index]
                  properties:
                    column_index: {type: integer}
                replace_image: {type: object, description: Puts an uploaded image in an image block.}
      responses:
        '200':
          description: The block.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      block: {$ref: '#/components/schemas/Block'}
                      document_revision_id: {type: integer, example: 2}

  /open-apis/docx/v1/documents/{document_id}/blocks/{block_id}/children:
    parameters:
      - $ref: '#/components/parameters/DocumentId'
      - $ref: '#/components/parameters/BlockId'
    get:
      operationId: docs.blocks.children.list
      summary: List a block's children
      security: [{user: ['docx:document:readonly']}, {bot: []}]
      x-ocli-keywords: [子块]
      x-ocli-columns: [block_id, block_type, parent_id]
      parameters:
        - {name: with_descendants, in: query, description: Include every level below., schema: {type: boolean}}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 500}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: '#/components/parameters/Revision'
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Blocks'}}
    post:
      operationId: docs.blocks.children.create
      summary: Insert blocks under a block
      security: [{user: ['docx:document:write_only']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [创建块, 追加内容, append]
      parameters:
        - $ref: '#/components/parameters/Revision'
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [children]
              properties:
                children:
                  type: array
                  items: {$ref: '#/components/schemas/Block'}
                  description: The blocks.
                  minItems: 1
                  example: [{block_type: 2, text: {elements: [{text_run: {content: Hello}}]}}]
                index:
                  type: integer
                  description: Where among the children to insert, or -1 for the end.
                  minimum: -1
                  default: -1
      responses: {'200': {$ref: '#/components/responses/Inserted'}}

  /open-apis/docx/v1/documents/{document_id}/blocks/{block_id}/children/batch_delete:
    parameters:
      - $ref: '#/components/parameters/DocumentId'
      - $ref: '#/components/parameters/BlockId'
    delete:
      operationId: docs.blocks.children.batch-delete
      summary: Delete a run of a block's children
      security: [{user: ['docx:document:write_only']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [删除块]
      parameters:
        - $ref: '#/components/parameters/Revision'
        - $ref: '#/components/parameters/ClientToken'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [start_index, end_index]
              properties:
                start_index: {type: integer, description: The first child to delete., minimum: 0, example: 0}
                end_index:
                  type: integer
                  description: The child after the last to delete.
                  minimum: 1
                  example: 1
      responses:
        '200':
          description: The new revision.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      document_revision_id: {type: integer, example: 2}

  /open-apis/docx/v1/documents/{document_id}/blocks/{block_id}/descendant:
    parameters:
      - $ref: '#/components/parameters/DocumentId'
      - $ref: '#/components/parameters/BlockId'
    post:
      operationId: docs.blocks.descendants.create
      summary: Insert a tree of nested blocks under a block
      security: [{user: ['docx:document:write_only']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [嵌套块]
      parameters:
        - $ref: '#/components/parameters/Revision'
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [children_id, descendants]
              properties:
                children_id:
                  type: array
                  items: {type: string}
                  description: The temporary ids of the top blocks, in order.
                  minItems: 1
                  maxItems: 1000
                  example: [b1]
                descendants:
                  type: array
                  items: {$ref: '#/components/schemas/Block'}
                  description: Every block of the tree. A table must not carry merge_info.
                  minItems: 1
                  maxItems: 1000
                  example: [{block_id: b1, block_type: 2, text: {elements: [{text_run: {content: Hello}}]}}]
                index:
                  type: integer
                  description: Where among the children to insert, or -1 for the end.
                  minimum: -1
                  default: -1
      responses: {'200': {$ref: '#/components/responses/Inserted'}}

components:
  parameters:
    DocumentId:
      name: document_id
      in: path
      required: true
      description: 'The document''s id: what follows /docx/ in its link.'
      schema: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
    BlockId:
      name: block_id
      in: path
      required: true
      description: The block's id. The root block has the document's.
      schema: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
    Revision:
      name: document_revision_id
      in: query
      description: The revision, or -1 for the latest.
      schema: {type: integer, minimum: -1, default: -1}
    ClientToken:
      name: client_token
      in: query
      description: Makes a repeated request change nothing more.
      schema: {type: string}
  schemas:
    Block:
      type: object
      description: The content is in one more field, named for the type, such as text, heading1 or table.
      additionalProperties: true
      required: [block_type]
      properties:
        block_id: {type: string}
        parent_id: {type: string}
        children: {type: array, items: {type: string}}
        block_type:
          type: integer
          description: >-
            1 page, 2 text, 3 to 11 headings, 12 bullet, 13 numbered, 14 code, 15 quote, 17 to-do, 22
            divider, 27 image, 31 table.
      example: {block_id: b1, block_type: 2, text: {elements: [{text_run: {content: Hello}}]}}
  responses:
    Document:
      description: The document.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  document:
                    type: object
                    properties:
                      document_id: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
                      revision_id: {type: integer, example: 1}
                      title: {type: string, example: Release notes}
    Blocks:
      description: A page of blocks.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                allOf: [{$ref: api.yaml#/components/schemas/Page}]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Block'}}
    Inserted:
      description: The new blocks.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  children: {type: array, items: {$ref: '#/components/schemas/Block'}}
                  document_revision_id: {type: integer, example: 2}
