openapi: 3.0.3
info: {title: Feishu bitable, version: '1'}
tags: [{name: bitable, description: 'Bases, with their tables, fields, views and records'}]

paths:
  /open-apis/bitable/v1/apps:
    post:
      operationId: bitable.apps.create
      summary: Create a base
      security: [{user: ['base:app:create']}, {bot: []}]
      x-ocli-keywords: [创建多维表格]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, description: The name., example: Bug tracker}
                folder_token: {type: string, description: The folder. The root when left out.}
                time_zone: {type: string, description: An IANA zone.}
      responses: {'200': {$ref: '#/components/responses/App'}}

  /open-apis/bitable/v1/apps/{app_token}:
    parameters: [{$ref: '#/components/parameters/AppToken'}]
    get:
      operationId: bitable.apps.get
      summary: Get a base
      security: [{user: ['base:app:read']}, {bot: []}]
      x-ocli-keywords: [多维表格]
      responses: {'200': {$ref: '#/components/responses/App'}}

  /open-apis/bitable/v1/apps/{app_token}/tables:
    parameters: [{$ref: '#/components/parameters/AppToken'}]
    get:
      operationId: bitable.tables.list
      summary: List a base's tables
      security: [{user: ['base:table:read']}, {bot: []}]
      x-ocli-keywords: [数据表]
      x-ocli-columns: [table_id, name]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of tables.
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
                            table_id: {type: string, example: tblR4kX9mQ2vLw7c}
                            name: {type: string, example: Bugs}
                            revision: {type: integer, example: 1}
    post:
      operationId: bitable.tables.create
      summary: Add a table to a base
      security: [{user: ['base:table:create']}, {bot: []}]
      x-ocli-keywords: [新增数据表]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [table]
              properties:
                table:
                  type: object
                  description: The table's name and first columns.
                  properties:
                    name: {type: string}
                    default_view_name: {type: string}
                    fields: {type: array, items: {$ref: '#/components/schemas/Field'}}
                  example: {name: Bugs}
      responses:
        '200':
          description: The table's id.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      table_id: {type: string, example: tblR4kX9mQ2vLw7c}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    delete:
      operationId: bitable.tables.delete
      summary: Delete a table and its records
      security: [{user: ['base:table:delete']}, {bot: []}]
      x-ocli-keywords: [删除数据表]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/fields:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    get:
      operationId: bitable.fields.list
      summary: List a table's columns
      security: [{user: ['base:field:read']}, {bot: []}]
      x-ocli-keywords: [字段]
      x-ocli-columns: [field_id, field_name, ui_type]
      parameters:
        - {name: view_id, in: query, description: Only the columns of this view., schema: {type: string}}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of fields.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Field'}}
    post:
      operationId: bitable.fields.create
      summary: Add a column to a table
      security: [{user: ['base:field:create']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [新增字段]
      parameters: [{$ref: '#/components/parameters/ClientToken'}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Field'}
      responses:
        '200':
          description: The field.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      field: {$ref: '#/components/schemas/Field'}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/views:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    get:
      operationId: bitable.views.list
      summary: List a table's views
      security: [{user: ['base:view:read']}, {bot: []}]
      x-ocli-keywords: [视图]
      x-ocli-columns: [view_id, view_name, view_type]
      parameters:
        - $ref: api.yaml#/components/parameters/PageSize
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of views.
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
                            view_id: {type: string, example: vewT5c8Ln2}
                            view_name: {type: string, example: All bugs}
                            view_type: {type: string, example: grid}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records/search:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    post:
      operationId: bitable.records.search
      summary: List or filter a table's records
      security: [{user: ['base:record:retrieve']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [查询记录, rows]
      x-ocli-columns: [record_id, fields]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 500, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                view_id: {type: string, description: Only the records of this view.}
                field_names:
                  type: array
                  items: {type: string}
                  description: The columns to return.
                  maxItems: 200
                  example: [Name, Status]
                sort:
                  type: array
                  items:
                    type: object
                    properties:
                      field_name: {type: string}
                      desc: {type: boolean}
                  description: The order.
                filter:
                  type: object
                  description: The conditions that a record must meet.
                  required: [conjunction]
                  properties:
                    conjunction: {type: string, enum: [and, or]}
                    conditions:
                      type: array
                      items:
                        type: object
                        required: [field_name, operator]
                        properties:
                          field_name: {type: string}
                          operator:
                            type: string
                            enum: [
                              is, isNot, contains, doesNotContain, isEmpty, isNotEmpty, isGreater,
                              isGreaterEqual, isLess, isLessEqual]
                          value: {type: array, items: {type: string}}
                automatic_fields:
                  type: boolean
                  description: Include who made and changed each record, and when.
      responses:
        '200':
          description: A page of records.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Record'}}
                      total: {type: integer, example: 1}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    post:
      operationId: bitable.records.create
      summary: Add a record
      security: [{user: ['base:record:create']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [新增记录, row]
      parameters:
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [fields]
              properties:
                fields: {$ref: '#/components/schemas/Fields'}
      responses: {'200': {$ref: '#/components/responses/Record'}}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records/{record_id}:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
      - $ref: '#/components/parameters/RecordId'
    get:
      operationId: bitable.records.get
      summary: Get a record
      security: [{user: ['base:record:read']}, {bot: []}]
      x-ocli-keywords: [记录]
      parameters:
        - name: automatic_fields
          in: query
          description: Include who made and changed each record, and when.
          schema: {type: boolean}
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Record'}}
    put:
      operationId: bitable.records.update
      summary: Update some of a record's cells
      security: [{user: ['base:record:update']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [更新记录]
      parameters:
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [fields]
              properties:
                fields: {$ref: '#/components/schemas/Fields'}
      responses: {'200': {$ref: '#/components/responses/Record'}}
    delete:
      operationId: bitable.records.delete
      summary: Delete a record
      security: [{user: ['base:record:delete']}, {bot: []}]
      x-ocli-keywords: [删除记录]
      responses:
        '200':
          description: What was deleted.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      record_id: {type: string, example: recV8n3KqT}
                      deleted: {type: boolean, example: true}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records/batch_create:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    post:
      operationId: bitable.records.batch-create
      summary: Add many records
      security: [{user: ['base:record:create']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [批量新增]
      parameters:
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [records]
              properties:
                records:
                  type: array
                  items:
                    type: object
                    required: [fields]
                    properties:
                      fields: {$ref: '#/components/schemas/Fields'}
                  description: The records.
                  minItems: 1
                  maxItems: 1000
                  example: [{fields: {Name: Login page, Status: Open}}]
      responses: {'200': {$ref: '#/components/responses/Records'}}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records/batch_get:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    post:
      operationId: bitable.records.batch-get
      summary: Get many records by id
      security: [{user: ['base:record:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [批量获取]
      x-ocli-columns: [record_id, fields]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [record_ids]
              properties:
                record_ids:
                  type: array
                  items: {type: string}
                  description: Their ids.
                  minItems: 1
                  example: [recV8n3KqT]
                automatic_fields:
                  type: boolean
                  description: Include who made and changed each record, and when.
      responses: {'200': {$ref: '#/components/responses/Records'}}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records/batch_update:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    post:
      operationId: bitable.records.batch-update
      summary: Update many records
      security: [{user: ['base:record:update']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: query, format: uuid}
      x-ocli-keywords: [批量更新]
      parameters:
        - $ref: '#/components/parameters/ClientToken'
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [records]
              properties:
                records:
                  type: array
                  items:
                    type: object
                    required: [record_id, fields]
                    properties:
                      record_id: {type: string}
                      fields: {$ref: '#/components/schemas/Fields'}
                  description: The records' ids and new cells.
                  minItems: 1
                  example: [{record_id: recV8n3KqT, fields: {Status: Done}}]
      responses: {'200': {$ref: '#/components/responses/Records'}}

  /open-apis/bitable/v1/apps/{app_token}/tables/{table_id}/records/batch_delete:
    parameters:
      - $ref: '#/components/parameters/AppToken'
      - $ref: '#/components/parameters/TableId'
    post:
      operationId: bitable.records.batch-delete
      summary: Delete many records
      security: [{user: ['base:record:delete']}, {bot: []}]
      x-ocli-risk: destructive
      x-ocli-keywords: [批量删除]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [records]
              properties:
                records:
                  type: array
                  items: {type: string}
                  description: Their ids.
                  minItems: 1
                  example: [recV8n3KqT]
      responses:
        '200':
          description: What was deleted.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      records:
                        type: array
                        items:
                          type: object
                          properties:
                            record_id: {type: string, example: recV8n3KqT}
                            deleted: {type: boolean, example: true}

components:
  parameters:
    AppToken:
      name: app_token
      in: path
      required: true
      description: 'The base''s token: what follows /base/ in its link.'
      schema: {type: string, example: Bs8Nb4YcQaH2rVs6TkLc1WxPnMd}
    TableId:
      name: table_id
      in: path
      required: true
      description: The table's id.
      schema: {type: string, example: tblR4kX9mQ2vLw7c}
    RecordId:
      name: record_id
      in: path
      required: true
      description: The record's id.
      schema: {type: string, example: recV8n3KqT}
    ClientToken:
      name: client_token
      in: query
      description: A UUID that makes a repeated request change nothing more.
      schema: {type: string}
  schemas:
    Fields:
      type: object
      description: Cell values by column name.
      additionalProperties: true
      example: {Name: Login page, Status: Open}
    Record:
      type: object
      properties:
        record_id: {type: string, example: recV8n3KqT}
        fields: {$ref: '#/components/schemas/Fields'}
    Field:
      type: object
      required: [field_name, type]
      properties:
        field_id: {type: string, readOnly: true, example: fldK2p7Wq9}
        field_name: {type: string, description: The column's name., example: Status}
        type:
          type: integer
          description: >-
            1 text, 2 number, 3 one choice, 4 several choices, 5 date, 7 checkbox, 11 person, 15 link, 17
            attachment, 20 formula, and others.
          example: 1
        property: {type: object, description: 'Settings of the type, such as its options.'}
        ui_type:
          type: string
          description: How it is shown, such as Text, Progress or Currency.
          example: Text
  responses:
    App:
      description: The base.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  app:
                    type: object
                    properties:
                      app_token: {type: string, example: Bs8Nb4YcQaH2rVs6TkLc1WxPnMd}
                      name: {type: string, example: Bug tracker}
                      time_zone: {type: string, example: Asia/Shanghai}
    Record:
      description: The record.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  record: {$ref: '#/components/schemas/Record'}
    Records:
      description: The records.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  records: {type: array, items: {$ref: '#/components/schemas/Record'}}
