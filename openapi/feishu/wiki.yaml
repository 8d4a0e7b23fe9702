openapi: 3.0.3
info: {title: Feishu wiki, version: '1'}
tags: [{name: wiki, description: Wiki spaces and their pages}]

paths:
  /open-apis/wiki/v2/spaces:
    get:
      operationId: wiki.spaces.list
      summary: List the wiki spaces that the caller can see
      security: [{user: ['wiki:space:retrieve']}, {bot: []}]
      x-ocli-keywords: [知识库, 知识空间]
      x-ocli-columns: [space_id, name, description]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of spaces.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Space'}}
    post:
      operationId: wiki.spaces.create
      summary: Create a wiki space
      security: [{user: ['wiki:space:write_only']}]
      x-ocli-identities: [user]
      x-ocli-keywords: [创建知识库]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, description: The name., example: Handbook}
                description: {type: string, description: What the space is for.}
                open_sharing:
                  type: string
                  description: Whether it is published to the web.
                  enum: [open, closed]
      responses: {'200': {$ref: '#/components/responses/Space'}}

  /open-apis/wiki/v2/spaces/get_node:
    get:
      operationId: wiki.spaces.get-node
      summary: Get a wiki page and the id of the document behind it
      security: [{user: ['wiki:node:read']}, {bot: []}]
      x-ocli-keywords: [节点信息]
      parameters:
        - name: token
          in: query
          required: true
          description: A page's token, or a document's id with obj_type.
          schema: {type: string, example: Wn5Tw3GhPiK8yCk2MbRc7DvLnQe}
        - name: obj_type
          in: query
          description: What the token names.
          schema: {type: string, enum: [wiki, doc, docx, sheet, mindnote, bitable, file, slides], default: wiki}
      responses: {'200': {$ref: '#/components/responses/Node'}}

  /open-apis/wiki/v2/spaces/{space_id}:
    parameters: [{$ref: '#/components/parameters/SpaceId'}]
    get:
      operationId: wiki.spaces.get
      summary: Get a wiki space
      security: [{user: ['wiki:space:read']}, {bot: []}]
      x-ocli-keywords: [知识库信息]
      responses: {'200': {$ref: '#/components/responses/Space'}}

  /open-apis/wiki/v2/spaces/{space_id}/members:
    parameters: [{$ref: '#/components/parameters/SpaceId'}]
    get:
      operationId: wiki.members.list
      summary: List a wiki space's members
      security: [{user: ['wiki:member:retrieve']}, {bot: []}]
      x-ocli-paging: {param: page_token, items: data.members, next: data.page_token, more: data.has_more}
      x-ocli-keywords: [知识库成员]
      x-ocli-columns: [member_id, member_type, member_role]
      parameters:
        - $ref: api.yaml#/components/parameters/PageSize
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of members.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      members:
                        type: array
                        items:
                          type: object
                          properties:
                            member_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            member_type: {type: string, example: openid}
                            member_role: {type: string, example: admin}

  /open-apis/wiki/v2/spaces/{space_id}/nodes:
    parameters: [{$ref: '#/components/parameters/SpaceId'}]
    get:
      operationId: wiki.nodes.list
      summary: List the pages at one level of a wiki space
      security: [{user: ['wiki:node:retrieve']}, {bot: []}]
      x-ocli-keywords: [子节点, 目录]
      x-ocli-columns: [node_token, title, obj_type, has_child]
      parameters:
        - name: parent_node_token
          in: query
          description: The parent page. The top level when left out.
          schema: {type: string}
        - $ref: api.yaml#/components/parameters/PageSize
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of nodes.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Node'}}
    post:
      operationId: wiki.nodes.create
      summary: Create a wiki page
      security: [{user: ['wiki:node:create']}, {bot: []}]
      x-ocli-keywords: [创建节点]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [obj_type, node_type]
              properties:
                obj_type:
                  type: string
                  description: The kind of document.
                  enum: [docx, sheet, mindnote, bitable, file, slides]
                node_type:
                  type: string
                  description: A page of its own, or a pointer to another.
                  enum: [origin, shortcut]
                  default: origin
                title: {type: string, description: The title., example: Release notes}
                parent_node_token: {type: string, description: The parent page. The top level when left out.}
                origin_node_token: {type: string, description: The page that a shortcut points to.}
      responses: {'200': {$ref: '#/components/responses/Node'}}

  /open-apis/wiki/v2/spaces/{space_id}/nodes/{node_token}/move:
    parameters:
      - $ref: '#/components/parameters/SpaceId'
      - $ref: '#/components/parameters/NodeToken'
    post:
      operationId: wiki.nodes.move
      summary: Move a wiki page
      security: [{user: ['wiki:node:move']}, {bot: []}]
      x-ocli-keywords: [移动节点]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                target_parent_token:
                  type: string
                  description: The new parent page.
                  example: Wm2Hw9RbXiC4kTk7NzPc3FsYnGd
                target_space_id: {type: string, description: The new space.}
      responses: {'200': {$ref: '#/components/responses/Node'}}

  /open-apis/wiki/v2/spaces/{space_id}/nodes/{node_token}/copy:
    parameters:
      - $ref: '#/components/parameters/SpaceId'
      - $ref: '#/components/parameters/NodeToken'
    post:
      operationId: wiki.nodes.copy
      summary: Copy a wiki page
      security: [{user: ['wiki:node:copy']}, {bot: []}]
      x-ocli-keywords: [复制节点]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                target_parent_token:
                  type: string
                  description: The new parent page.
                  example: Wm2Hw9RbXiC4kTk7NzPc3FsYnGd
                target_space_id: {type: string, description: The new space.}
                title: {type: string, description: The copy's title.}
      responses: {'200': {$ref: '#/components/responses/Node'}}

  /open-apis/wiki/v2/spaces/{space_id}/nodes/{node_token}/update_title:
    parameters:
      - $ref: '#/components/parameters/SpaceId'
      - $ref: '#/components/parameters/NodeToken'
    post:
      operationId: wiki.nodes.update-title
      summary: Rename a wiki page
      security: [{user: ['wiki:node:update']}, {bot: []}]
      x-ocli-keywords: [重命名]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {type: string, description: The new title., example: Release notes}
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/wiki/v1/nodes/search:
    post:
      operationId: wiki.nodes.search
      summary: Search wiki pages
      security: [{user: ['wiki:wiki:readonly']}]
      x-ocli-identities: [user]
      x-ocli-risk: read
      x-ocli-keywords: [搜索知识库]
      x-ocli-columns: [node_id, title, url]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string, description: Words to look for., example: release}
                space_id: {type: string, description: Only this space.}
                node_id: {type: string, description: Only this page and those under it.}
      responses:
        '200':
          description: A page of matches.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items:
                        type: array
                        items:
                          type: object
                          properties:
                            node_id: {type: string, example: Wn5Tw3GhPiK8yCk2MbRc7DvLnQe}
                            space_id: {type: string, example: '7301234567890123456'}
                            title: {type: string, example: Release notes}
                            obj_token: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
                            url:
                              type: string
                              example: https://example.feishu.cn/wiki/Wn5Tw3GhPiK8yCk2MbRc7DvLnQe

components:
  parameters:
    SpaceId:
      name: space_id
      in: path
      required: true
      description: The space's id.
      schema: {type: string, example: '7301234567890123456'}
    NodeToken:
      name: node_token
      in: path
      required: true
      description: 'The page''s token: what follows /wiki/ in its link.'
      schema: {type: string, example: Wn5Tw3GhPiK8yCk2MbRc7DvLnQe}
  schemas:
    Space:
      type: object
      properties:
        space_id: {type: string, example: '7301234567890123456'}
        name: {type: string, example: Handbook}
        description: {type: string, example: How we work}
        space_type: {type: string, example: team}
        visibility: {type: string, example: private}
    Node:
      type: object
      properties:
        space_id: {type: string, example: '7301234567890123456'}
        node_token: {type: string, example: Wn5Tw3GhPiK8yCk2MbRc7DvLnQe}
        title: {type: string, example: Release notes}
        obj_type: {type: string, example: docx}
        obj_token:
          type: string
          description: The id of the document behind the page.
          example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf
        parent_node_token: {type: string, example: ''}
        has_child: {type: boolean, example: false}
  responses:
    Space:
      description: The space.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  space: {$ref: '#/components/schemas/Space'}
    Node:
      description: The page.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  node: {$ref: '#/components/schemas/Node'}
