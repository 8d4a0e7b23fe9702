openapi: 3.0.3
info: {title: Feishu contact, version: '1'}
tags: [{name: contact, description: People and departments}]

paths:
  /open-apis/authen/v1/user_info:
    get:
      operationId: contact.users.me
      summary: Get the logged-in user
      security: [{user: []}]
      x-ocli-identities: [user]
      x-ocli-keywords: [当前用户, 我, whoami]
      responses:
        '200':
          description: The user.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      name: {type: string, example: Li Na}
                      en_name: {type: string, example: Na Li}
                      open_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
                      union_id: {type: string, example: on_7c2e5a9d1f4b46c3a8d0e6b3f5a91c47}
                      user_id: {type: string, example: '9b4d2f6a'}
                      email: {type: string, example: na.li@example.com}
                      avatar_url: {type: string, example: 'https://example.com/avatars/na.png'}
                      tenant_key: {type: string, example: '2f6c8e1a4b7d9035'}

  /open-apis/search/v1/user:
    get:
      operationId: contact.users.search
      summary: Search people by name
      security: [{user: ['contact:user:search']}]
      x-ocli-identities: [user]
      x-ocli-paging: {param: page_token, items: data.users, next: data.page_token, more: data.has_more}
      x-ocli-keywords: [搜索用户, 找人, 同事]
      x-ocli-columns: [open_id, name, department_ids]
      parameters:
        - name: query
          in: query
          required: true
          description: Part of a name.
          schema: {type: string, example: Wei}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 200, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of people.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      users: {type: array, items: {$ref: '#/components/schemas/User'}}

  /open-apis/contact/v3/users/{user_id}:
    parameters: [{$ref: '#/components/parameters/UserId'}]
    get:
      operationId: contact.users.get
      summary: Get a person's profile
      security: [{user: ['contact:contact.base:readonly', 'contact:user.base:readonly']}, {bot: []}]
      x-ocli-keywords: [用户信息]
      parameters:
        - $ref: api.yaml#/components/parameters/UserIdType
        - $ref: '#/components/parameters/DepartmentIdType'
      responses:
        '200':
          description: The person.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      user: {$ref: '#/components/schemas/User'}

  /open-apis/contact/v3/users/batch:
    get:
      operationId: contact.users.batch
      summary: Get the profiles of several people
      security: [{user: ['contact:contact.base:readonly']}, {bot: []}]
      x-ocli-keywords: [批量获取用户]
      x-ocli-columns: [open_id, name, email, job_title]
      parameters:
        - name: user_ids
          in: query
          required: true
          description: Their ids.
          schema: {type: array, items: {type: string}, example: [ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94]}
        - $ref: api.yaml#/components/parameters/UserIdType
        - $ref: '#/components/parameters/DepartmentIdType'
      responses:
        '200':
          description: The people.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/User'}}

  /open-apis/contact/v3/users/basic_batch:
    post:
      operationId: contact.users.basic-batch
      summary: Get the names of several people
      security: [{user: ['contact:user.basic_profile:readonly']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [用户姓名]
      x-ocli-columns: [user_id, name]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [user_ids]
              properties:
                user_ids:
                  type: array
                  items: {type: string}
                  description: Their ids.
                  minItems: 1
                  maxItems: 10
                  example: [ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94]
      responses:
        '200':
          description: Their names.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      users:
                        type: array
                        items:
                          type: object
                          properties:
                            user_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            name: {type: string, example: Zhang Wei}
                            i18n_name: {type: object, example: {zh_cn: 张伟, en_us: Zhang Wei}}

  /open-apis/contact/v3/users/batch_get_id:
    post:
      operationId: contact.users.batch-get-id
      summary: Find people's ids by email address or mobile number
      description: Needs the scope contact:user.id:readonly.
      security: [{bot: []}]
      x-ocli-identities: [bot]
      x-ocli-risk: read
      x-ocli-keywords: [邮箱, 手机号, phone]
      x-ocli-columns: [user_id, email, mobile]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                emails:
                  type: array
                  items: {type: string}
                  description: Email addresses.
                  maxItems: 50
                  example: [wei.zhang@example.com]
                mobiles: {type: array, items: {type: string}, description: Mobile numbers., maxItems: 50}
                include_resigned: {type: boolean, description: Include people who have left.}
      responses:
        '200':
          description: The matches.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      user_list:
                        type: array
                        items:
                          type: object
                          properties:
                            user_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            email: {type: string, example: wei.zhang@example.com}
                            mobile: {type: string, example: '+8613800000000'}

  /open-apis/contact/v3/users/find_by_department:
    get:
      operationId: contact.users.find-by-department
      summary: List a department's direct members
      security: [{user: ['contact:contact.base:readonly']}, {bot: []}]
      x-ocli-keywords: [部门成员]
      x-ocli-columns: [open_id, name, email, job_title]
      parameters:
        - name: department_id
          in: query
          required: true
          description: The department's id, or 0 for the root.
          schema: {type: string, example: od-4e7a1c9d2b6f48e3a5c0d8b7f1e92a36}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 10}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
        - $ref: '#/components/parameters/DepartmentIdType'
      responses:
        '200':
          description: A page of people.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/User'}}

  /open-apis/contact/v3/departments/{department_id}:
    parameters: [{$ref: '#/components/parameters/DepartmentId'}]
    get:
      operationId: contact.departments.get
      summary: Get a department
      security: [{user: ['contact:contact.base:readonly']}, {bot: []}]
      x-ocli-keywords: [部门信息]
      parameters:
        - $ref: api.yaml#/components/parameters/UserIdType
        - $ref: '#/components/parameters/DepartmentIdType'
      responses:
        '200':
          description: The department.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      department: {$ref: '#/components/schemas/Department'}

  /open-apis/contact/v3/departments/{department_id}/children:
    parameters: [{$ref: '#/components/parameters/DepartmentId'}]
    get:
      operationId: contact.departments.children
      summary: List the departments under a department
      security: [{user: ['contact:contact.base:readonly']}, {bot: []}]
      x-ocli-keywords: [子部门, 组织架构]
      x-ocli-columns: [open_department_id, name, member_count]
      parameters:
        - {name: fetch_child, in: query, description: Include every level below., schema: {type: boolean}}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 10}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
        - $ref: '#/components/parameters/DepartmentIdType'
      responses: {'200': {$ref: '#/components/responses/Departments'}}

  /open-apis/contact/v3/departments/search:
    post:
      operationId: contact.departments.search
      summary: Search departments by name
      security: [{user: ['contact:contact.base:readonly']}]
      x-ocli-identities: [user]
      x-ocli-risk: read
      x-ocli-keywords: [搜索部门]
      x-ocli-columns: [open_department_id, name, member_count]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
        - $ref: '#/components/parameters/DepartmentIdType'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string, description: Part of a name., example: Design}
      responses: {'200': {$ref: '#/components/responses/Departments'}}

components:
  parameters:
    UserId:
      name: user_id
      in: path
      required: true
      description: The person's id, of the kind that user_id_type names.
      schema: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
    DepartmentId:
      name: department_id
      in: path
      required: true
      description: The department's id, or 0 for the whole organization.
      schema: {type: string, example: od-4e7a1c9d2b6f48e3a5c0d8b7f1e92a36}
    DepartmentIdType:
      name: department_id_type
      in: query
      description: The kind of department id in the request and the reply.
      schema: {type: string, enum: [open_department_id, department_id], default: open_department_id}
  schemas:
    User:
      type: object
      description: Fields such as email and mobile appear only with scopes of their own.
      properties:
        open_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
        union_id: {type: string, example: on_1d6b9f3e7a2c45d8b4e0a6c2f9d37b15}
        user_id: {type: string, example: '3e8c1a7d'}
        name: {type: string, example: Zhang Wei}
        email: {type: string, example: wei.zhang@example.com}
        mobile: {type: string, example: '+8613800000000'}
        job_title: {type: string, example: Designer}
        department_ids: {type: array, items: {type: string}, example: [od-4e7a1c9d2b6f48e3a5c0d8b7f1e92a36]}
        avatar:
          type: object
          properties:
            avatar_origin: {type: string, example: 'https://example.com/avatars/wei.png'}
        status:
          type: object
          properties:
            is_activated: {type: boolean, example: true}
            is_resigned: {type: boolean, example: false}
    Department:
      type: object
      properties:
        open_department_id: {type: string, example: od-4e7a1c9d2b6f48e3a5c0d8b7f1e92a36}
        name: {type: string, example: Design}
        parent_department_id: {type: string, example: '0'}
        leader_user_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
        member_count: {type: integer, example: 12}
  responses:
    Departments:
      description: A page of departments.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                allOf: [{$ref: api.yaml#/components/schemas/Page}]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Department'}}
