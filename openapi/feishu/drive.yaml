openapi: 3.0.3
info: {title: Feishu drive, version: '1'}
tags: [{name: drive, description: 'Files, folders, sharing and exports'}]

paths:
  /open-apis/drive/v1/files:
    get:
      operationId: drive.files.list
      summary: List the files in a folder
      security: [{user: ['space:document:retrieve']}, {bot: []}]
      x-ocli-paging: {param: page_token, items: data.files, next: data.next_page_token, more: data.has_more}
      x-ocli-keywords: [文件列表, 云空间, 云盘]
      x-ocli-columns: [token, name, type, modified_time]
      parameters:
        - name: folder_token
          in: query
          description: The folder. Left out it is the root, which comes in one page.
          schema: {type: string}
        - name: order_by
          in: query
          description: What to sort by.
          schema: {type: string, enum: [EditedTime, CreatedTime], default: EditedTime}
        - name: direction
          in: query
          description: The order.
          schema: {type: string, enum: [ASC, DESC], default: DESC}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 200}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: A page of files.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      files: {type: array, items: {$ref: '#/components/schemas/File'}}
                      has_more: {type: boolean, example: false}
                      next_page_token: {type: string, example: ''}

  /open-apis/drive/v1/files/upload_all:
    post:
      operationId: drive.files.upload-all
      summary: Upload a file of at most 20 MB
      security: [{user: ['drive:file:upload']}, {bot: []}]
      x-ocli-keywords: [上传文件]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file_name, parent_type, parent_node, size, file]
              properties:
                file_name: {type: string, description: Its name., maxLength: 250, example: report.pdf}
                parent_type:
                  type: string
                  description: A drive folder (explorer) or a wiki page.
                  enum: [explorer, wiki]
                  default: explorer
                parent_node:
                  type: string
                  description: The token of that folder or page.
                  example: Fp3Wf8KtLlN2dQd6RzVc9JmXnAb
                size: {type: integer, description: Its size in bytes., maximum: 20971520, example: 1024}
                checksum: {type: string, description: Its Adler-32 checksum.}
                file: {type: string, format: binary, description: The file.}
      responses:
        '200':
          description: The file's token.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      file_token: {type: string, example: Dr4Gb7MzCoS1wHx5YtKc2NqVnEp}

  /open-apis/drive/v1/files/create_folder:
    post:
      operationId: drive.files.create-folder
      summary: Create a folder
      security: [{user: ['space:folder:create']}, {bot: []}]
      x-ocli-keywords: [新建文件夹]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, folder_token]
              properties:
                name: {type: string, description: The name., example: Reports}
                folder_token:
                  type: string
                  description: The parent folder.
                  example: Fp3Wf8KtLlN2dQd6RzVc9JmXnAb
      responses:
        '200':
          description: The folder.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      token: {type: string, example: Fq9Lf2VnRlB7cXd3HmTc6KsWnZa}
                      url:
                        type: string
                        example: https://example.feishu.cn/drive/folder/Fq9Lf2VnRlB7cXd3HmTc6KsWnZa

  /open-apis/drive/v1/files/task_check:
    get:
      operationId: drive.files.task-check
      summary: See whether a folder has finished moving or being deleted
      security: [{user: ['drive:drive.metadata:readonly']}, {bot: []}]
      x-ocli-keywords: [异步任务]
      parameters:
        - name: task_id
          in: query
          required: true
          description: The job's id.
          schema: {type: string, example: '7304567890123456789'}
      responses:
        '200':
          description: The job's state.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      status: {type: string, example: success}

  /open-apis/drive/v1/files/{file_token}:
    parameters: [{$ref: '#/components/parameters/FileToken'}]
    delete:
      operationId: drive.files.delete
      summary: Delete a file, document or folder
      security: [{user: ['space:document:delete']}, {bot: []}]
      x-ocli-keywords: [删除文件]
      parameters:
        - name: type
          in: query
          required: true
          description: What the token names.
          schema: {type: string, enum: [file, docx, doc, sheet, bitable, mindnote, slides, folder, shortcut]}
      responses: {'200': {$ref: '#/components/responses/Job'}}

  /open-apis/drive/v1/files/{file_token}/download:
    parameters: [{$ref: '#/components/parameters/FileToken'}]
    get:
      operationId: drive.files.download
      summary: Download a file
      description: Documents, spreadsheets and bases are exported instead, with drive.export-tasks.create.
      security: [{user: ['drive:file:download']}, {bot: []}]
      x-ocli-keywords: [下载文件]
      responses: {'200': {$ref: api.yaml#/components/responses/Bytes}}

  /open-apis/drive/v1/files/{file_token}/copy:
    parameters: [{$ref: '#/components/parameters/FileToken'}]
    post:
      operationId: drive.files.copy
      summary: Copy a file or document
      security: [{user: ['docs:document:copy']}, {bot: []}]
      x-ocli-keywords: [复制文件]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, type, folder_token]
              properties:
                name: {type: string, description: The copy's name., example: report-copy.pdf}
                type:
                  type: string
                  description: What the token names.
                  enum: [file, docx, doc, sheet, bitable, mindnote, slides]
                folder_token:
                  type: string
                  description: The folder for the copy.
                  example: Fp3Wf8KtLlN2dQd6RzVc9JmXnAb
      responses:
        '200':
          description: The copy.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      file: {$ref: '#/components/schemas/File'}

  /open-apis/drive/v1/files/{file_token}/move:
    parameters: [{$ref: '#/components/parameters/FileToken'}]
    post:
      operationId: drive.files.move
      summary: Move a file, document or folder
      security: [{user: ['space:document:move']}, {bot: []}]
      x-ocli-keywords: [移动文件]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [type, folder_token]
              properties:
                type:
                  type: string
                  description: What the token names.
                  enum: [file, docx, doc, sheet, bitable, mindnote, slides, folder]
                folder_token: {type: string, description: The new folder., example: Fp3Wf8KtLlN2dQd6RzVc9JmXnAb}
      responses: {'200': {$ref: '#/components/responses/Job'}}

  /open-apis/drive/v1/files/{file_token}/comments:
    parameters: [{$ref: '#/components/parameters/FileToken'}]
    get:
      operationId: drive.comments.list
      summary: List the comments on a document or file
      security: [{user: ['docs:document.comment:read']}, {bot: []}]
      x-ocli-keywords: [文档评论]
      x-ocli-columns: [comment_id, user_id, quote, is_solved]
      parameters:
        - name: file_type
          in: query
          required: true
          description: What the token names.
          schema: {type: string, enum: [file, docx, doc, sheet, slides, bitable]}
        - name: is_whole
          in: query
          description: Only comments on the whole document.
          schema: {type: boolean}
        - name: is_solved
          in: query
          description: Only resolved comments, or with false only open ones.
          schema: {type: boolean}
        - $ref: api.yaml#/components/parameters/PageSize
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: A page of comments.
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
                            comment_id: {type: string, example: '7305678901234567890'}
                            user_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            create_time: {type: integer, example: 1803866400}
                            is_solved: {type: boolean, example: false}
                            quote: {type: string, example: Search is faster.}
                            reply_list: {type: object}

  /open-apis/drive/v1/metas/batch_query:
    post:
      operationId: drive.metas.batch-query
      summary: Get the titles, owners and links of several documents
      security: [{user: ['drive:drive.metadata:readonly']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [元数据]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [request_docs]
              properties:
                request_docs:
                  type: array
                  items:
                    type: object
                    required: [doc_token, doc_type]
                    properties:
                      doc_token: {type: string}
                      doc_type:
                        type: string
                        enum: [file, docx, doc, sheet, bitable, mindnote, slides, wiki, folder]
                  description: The documents.
                  minItems: 1
                  example: [{doc_token: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf, doc_type: docx}]
                with_url: {type: boolean, description: Include their links.}
      responses:
        '200':
          description: What was found, and what was not.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      metas:
                        type: array
                        items:
                          type: object
                          properties:
                            doc_token: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
                            doc_type: {type: string, example: docx}
                            title: {type: string, example: Release notes}
                            owner_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
                            url:
                              type: string
                              example: https://example.feishu.cn/docx/Kq7Rd2XwMoT4vBx9LcEn5HsZnYf
                      failed_list:
                        type: array
                        items:
                          type: object
                          properties:
                            token: {type: string}
                            code: {type: integer}
                        example: []

  /open-apis/drive/v1/permissions/{token}/members:
    parameters: [{$ref: '#/components/parameters/Token'}]
    get:
      operationId: drive.permissions.members.list
      summary: List whom a document is shared with
      security: [{user: ['docs:permission.member:retrieve']}, {bot: []}]
      x-ocli-keywords: [协作者]
      x-ocli-columns: [member_id, member_type, perm]
      parameters:
        - $ref: '#/components/parameters/SharedType'
        - name: fields
          in: query
          description: More fields to include, with commas, such as name,type.
          schema: {type: string}
      responses:
        '200':
          description: The collaborators.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Collaborator'}}
    post:
      operationId: drive.permissions.members.create
      summary: Share a document with a person, chat or department
      security: [{user: ['docs:permission.member:create']}, {bot: []}]
      x-ocli-keywords: [分享, 授权, 添加协作者]
      parameters:
        - $ref: '#/components/parameters/SharedType'
        - {name: need_notification, in: query, description: Tell them., schema: {type: boolean, default: false}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Collaborator'}
      responses:
        '200':
          description: The collaborator.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      member: {$ref: '#/components/schemas/Collaborator'}

  /open-apis/drive/v1/permissions/{token}/members/{member_id}:
    parameters:
      - $ref: '#/components/parameters/Token'
      - $ref: '#/components/parameters/MemberId'
    delete:
      operationId: drive.permissions.members.delete
      summary: Stop sharing a document with someone
      security: [{user: ['docs:permission.member:delete']}, {bot: []}]
      x-ocli-keywords: [移除协作者, unshare]
      parameters:
        - $ref: '#/components/parameters/SharedType'
        - name: member_type
          in: query
          required: true
          description: What kind of id member_id is.
          schema:
            type: string
            enum: [openid, email, unionid, userid, openchat, opendepartmentid, groupid, wikispaceid, appid]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/drive/v1/export_tasks:
    post:
      operationId: drive.export-tasks.create
      summary: Start exporting a document as PDF, Word, Excel or CSV
      security: [{user: ['docs:document:export']}, {bot: []}]
      x-ocli-keywords: [导出]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token, type, file_extension]
              properties:
                token: {type: string, description: The document's token., example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
                type:
                  type: string
                  description: What the token names.
                  enum: [docx, doc, sheet, bitable, slides]
                file_extension:
                  type: string
                  description: The format to make.
                  enum: [pdf, docx, xlsx, csv, base, pptx]
                sub_id: {type: string, description: 'For CSV, the id of the sheet or table.'}
      responses:
        '200':
          description: A ticket to follow with drive.export-tasks.get.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      ticket: {type: string, example: '7303456789012345678'}

  /open-apis/drive/v1/export_tasks/{ticket}:
    parameters: [{$ref: '#/components/parameters/Ticket'}]
    get:
      operationId: drive.export-tasks.get
      summary: See whether an export is ready
      security: [{user: ['docs:document:export']}, {bot: []}]
      x-ocli-keywords: [导出结果]
      parameters:
        - name: token
          in: query
          required: true
          description: The document's token.
          schema: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
      responses:
        '200':
          description: The export's state.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      result:
                        type: object
                        properties:
                          job_status: {type: integer, description: Zero when the file is ready., example: 0}
                          job_error_msg: {type: string, example: success}
                          file_token: {type: string, example: Dr4Gb7MzCoS1wHx5YtKc2NqVnEp}
                          file_name: {type: string, example: Release notes}
                          file_size: {type: integer, example: 48213}

  /open-apis/drive/v1/export_tasks/file/{file_token}/download:
    parameters: [{$ref: '#/components/parameters/FileToken'}]
    get:
      operationId: drive.export-tasks.download
      summary: Download a finished export
      security: [{user: ['docs:document:export']}, {bot: []}]
      x-ocli-keywords: [下载导出文件]
      responses: {'200': {$ref: api.yaml#/components/responses/Bytes}}

components:
  parameters:
    FileToken:
      name: file_token
      in: path
      required: true
      description: 'The file''s token: the last part of its link.'
      schema: {type: string, example: Dr4Gb7MzCoS1wHx5YtKc2NqVnEp}
    Token:
      name: token
      in: path
      required: true
      description: The token of the document, file or folder.
      schema: {type: string, example: Kq7Rd2XwMoT4vBx9LcEn5HsZnYf}
    MemberId:
      name: member_id
      in: path
      required: true
      description: The collaborator's id.
      schema: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
    Ticket:
      name: ticket
      in: path
      required: true
      description: The ticket that starting the export gave.
      schema: {type: string, example: '7303456789012345678'}
    SharedType:
      name: type
      in: query
      required: true
      description: What the token names.
      schema: {type: string, enum: [docx, doc, sheet, file, wiki, bitable, folder, mindnote, minutes, slides]}
  schemas:
    File:
      type: object
      properties:
        token: {type: string, example: Dr4Gb7MzCoS1wHx5YtKc2NqVnEp}
        name: {type: string, example: report.pdf}
        type: {type: string, example: file}
        parent_token: {type: string, example: Fp3Wf8KtLlN2dQd6RzVc9JmXnAb}
        url: {type: string, example: 'https://example.feishu.cn/file/Dr4Gb7MzCoS1wHx5YtKc2NqVnEp'}
        modified_time: {type: string, example: '1803866400'}
    Collaborator:
      type: object
      required: [member_type, member_id, perm]
      properties:
        member_type:
          type: string
          description: What kind of id member_id is.
          enum: [openid, email, unionid, userid, openchat, opendepartmentid, groupid, wikispaceid, appid]
        member_id:
          type: string
          description: The person, chat, department or group.
          example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94
        perm: {type: string, description: What they may do., enum: [view, edit, full_access]}
        type:
          type: string
          description: The kind of collaborator.
          enum: [user, chat, department, group, wiki_space_member, wiki_space_viewer, wiki_space_editor]
  responses:
    Job:
      description: For a folder, a job to follow with drive.files.task-check.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  task_id: {type: string, example: '7304567890123456789'}
