openapi: 3.0.3
info: {title: Feishu task, version: '1'}
tags: [{name: task, description: 'Tasks, subtasks, task lists and comments'}]

paths:
  /open-apis/task/v2/tasks:
    get:
      operationId: task.tasks.list
      summary: List the tasks assigned to the logged-in user
      security: [{user: ['task:task:read']}]
      x-ocli-identities: [user]
      x-ocli-keywords: [任务列表, 待办, todo]
      x-ocli-columns: [guid, summary, due.timestamp, completed_at]
      parameters:
        - $ref: '#/components/parameters/Completed'
        - {name: type, in: query, description: Which tasks to list., schema: {type: string, default: my_tasks}}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 100, default: 50}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Tasks'}}
    post:
      operationId: task.tasks.create
      summary: Create a task
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: body, window: 300, min-length: 10, max-length: 100}
      x-ocli-keywords: [创建任务, 待办, todo]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewTask'}
      responses: {'200': {$ref: '#/components/responses/Task'}}

  /open-apis/task/v2/tasks/{task_guid}:
    parameters: [{$ref: '#/components/parameters/TaskGuid'}]
    get:
      operationId: task.tasks.get
      summary: Get a task
      security: [{user: ['task:task:read']}, {bot: []}]
      x-ocli-keywords: [任务详情]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      responses: {'200': {$ref: '#/components/responses/Task'}}
    patch:
      operationId: task.tasks.patch
      summary: Update, complete or reopen a task
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-keywords: [更新任务, 完成任务]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [task, update_fields]
              properties:
                task:
                  type: object
                  description: The new values. Setting completed_at finishes the task, and 0 reopens it.
                  properties:
                    summary: {type: string, maxLength: 3000}
                    description: {type: string, maxLength: 3000}
                    due: {$ref: '#/components/schemas/Moment'}
                    start: {$ref: '#/components/schemas/Moment'}
                    completed_at: {type: string}
                  example: {summary: Publish the release notes}
                update_fields:
                  type: array
                  items: {type: string}
                  description: The fields to change. One that is named here but absent from task is cleared.
                  minItems: 1
                  example: [summary]
      responses: {'200': {$ref: '#/components/responses/Task'}}
    delete:
      operationId: task.tasks.delete
      summary: Delete a task
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-keywords: [删除任务]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/task/v2/tasks/{task_guid}/add_members:
    parameters: [{$ref: '#/components/parameters/TaskGuid'}]
    post:
      operationId: task.tasks.add-members
      summary: Add assignees or followers to a task
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: body, window: 300, min-length: 10, max-length: 100}
      x-ocli-keywords: [负责人, 分配任务, assign]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [members]
              properties:
                members:
                  type: array
                  items: {$ref: '#/components/schemas/Member'}
                  description: The people and their roles.
                  minItems: 1
                  example: [{id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94, role: assignee}]
                client_token:
                  type: string
                  description: Makes a repeated request do nothing new, for 5 minutes.
                  minLength: 10
                  maxLength: 100
      responses: {'200': {$ref: '#/components/responses/Task'}}

  /open-apis/task/v2/tasks/{task_guid}/remove_members:
    parameters: [{$ref: '#/components/parameters/TaskGuid'}]
    post:
      operationId: task.tasks.remove-members
      summary: Remove assignees or followers from a task
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-keywords: [移除成员, unassign]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [members]
              properties:
                members:
                  type: array
                  items: {$ref: '#/components/schemas/Member'}
                  description: The people and their roles.
                  minItems: 1
                  example: [{id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94, role: assignee}]
      responses: {'200': {$ref: '#/components/responses/Task'}}

  /open-apis/task/v2/tasks/{task_guid}/add_tasklist:
    parameters: [{$ref: '#/components/parameters/TaskGuid'}]
    post:
      operationId: task.tasks.add-tasklist
      summary: Put a task in a task list
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-keywords: [加入清单]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tasklist_guid]
              properties:
                tasklist_guid:
                  type: string
                  description: The task list's id.
                  example: f06c2b85-4d19-4e3a-97b6-5a8e1d3c7f20
                section_guid: {type: string, description: A section of that list.}
      responses: {'200': {$ref: '#/components/responses/Task'}}

  /open-apis/task/v2/tasks/{task_guid}/subtasks:
    parameters: [{$ref: '#/components/parameters/TaskGuid'}]
    get:
      operationId: task.subtasks.list
      summary: List a task's subtasks
      security: [{user: ['task:task:read']}, {bot: []}]
      x-ocli-keywords: [子任务]
      x-ocli-columns: [guid, summary, due.timestamp, completed_at]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 50}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Tasks'}}
    post:
      operationId: task.subtasks.create
      summary: Create a subtask
      security: [{user: ['task:task:write']}, {bot: []}]
      x-ocli-idempotency: {name: client_token, in: body, window: 300, min-length: 10, max-length: 100}
      x-ocli-keywords: [创建子任务]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewTask'}
      responses:
        '200':
          description: The subtask.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      subtask: {$ref: '#/components/schemas/Task'}

  /open-apis/task/v2/tasklists:
    get:
      operationId: task.tasklists.list
      summary: List the task lists that the caller can see
      security: [{user: ['task:tasklist:read']}, {bot: []}]
      x-ocli-keywords: [清单列表]
      x-ocli-columns: [guid, name, url]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 50}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: A page of task lists.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Tasklist'}}
    post:
      operationId: task.tasklists.create
      summary: Create a task list
      security: [{user: ['task:tasklist:write']}, {bot: []}]
      x-ocli-keywords: [创建清单]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string, description: The name., example: Spring release}
                members:
                  type: array
                  items:
                    type: object
                    properties:
                      id: {type: string}
                      type: {type: string, default: user}
                      role: {type: string}
                  description: Whom to share it with.
      responses: {'200': {$ref: '#/components/responses/Tasklist'}}

  /open-apis/task/v2/tasklists/{tasklist_guid}:
    parameters: [{$ref: '#/components/parameters/TasklistGuid'}]
    get:
      operationId: task.tasklists.get
      summary: Get a task list
      security: [{user: ['task:tasklist:read']}, {bot: []}]
      x-ocli-keywords: [清单详情]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      responses: {'200': {$ref: '#/components/responses/Tasklist'}}
    delete:
      operationId: task.tasklists.delete
      summary: Delete a task list
      security: [{user: ['task:tasklist:write']}, {bot: []}]
      x-ocli-keywords: [删除清单]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/task/v2/tasklists/{tasklist_guid}/tasks:
    parameters: [{$ref: '#/components/parameters/TasklistGuid'}]
    get:
      operationId: task.tasklists.tasks
      summary: List the tasks in a task list
      security: [{user: ['task:tasklist:read']}, {bot: []}]
      x-ocli-keywords: [清单任务]
      x-ocli-columns: [guid, summary, due.timestamp, completed_at]
      parameters:
        - $ref: '#/components/parameters/Completed'
        - name: created_from
          in: query
          description: Created at or after this time, in Unix milliseconds.
          schema: {type: string}
        - name: created_to
          in: query
          description: Created at or before this time, in Unix milliseconds.
          schema: {type: string}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 50}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Tasks'}}

  /open-apis/task/v2/comments:
    get:
      operationId: task.comments.list
      summary: List a task's comments
      security: [{user: ['task:comment:read']}, {bot: []}]
      x-ocli-keywords: [任务评论]
      x-ocli-columns: [id, creator.id, content]
      parameters:
        - name: resource_id
          in: query
          required: true
          description: The task's id.
          schema: {type: string, example: '3a9d6f12-8c4e-4b70-a5d3-1e7f2c9b6084'}
        - name: resource_type
          in: query
          description: What resource_id names.
          schema: {type: string, default: task}
        - name: direction
          in: query
          description: The order.
          schema: {type: string, enum: [asc, desc], default: asc}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 50}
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
                      items: {type: array, items: {$ref: '#/components/schemas/Comment'}}
    post:
      operationId: task.comments.create
      summary: Comment on a task
      security: [{user: ['task:comment:write']}, {bot: []}]
      x-ocli-keywords: [任务评论]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [resource_id, content]
              properties:
                resource_id:
                  type: string
                  description: The task's id.
                  example: '3a9d6f12-8c4e-4b70-a5d3-1e7f2c9b6084'
                resource_type: {type: string, description: What resource_id names., default: task}
                content: {type: string, description: The text., example: The draft is ready.}
                reply_to_comment_id: {type: string, description: The comment that this answers.}
      responses:
        '200':
          description: The comment.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      comment: {$ref: '#/components/schemas/Comment'}

components:
  parameters:
    TaskGuid:
      name: task_guid
      in: path
      required: true
      description: The task's id.
      schema: {type: string, example: '3a9d6f12-8c4e-4b70-a5d3-1e7f2c9b6084'}
    TasklistGuid:
      name: tasklist_guid
      in: path
      required: true
      description: The task list's id.
      schema: {type: string, example: f06c2b85-4d19-4e3a-97b6-5a8e1d3c7f20}
    Completed:
      name: completed
      in: query
      description: Only finished tasks, or with false only open ones.
      schema: {type: boolean}
  schemas:
    Moment:
      type: object
      properties:
        timestamp: {type: string, description: Unix milliseconds.}
        is_all_day: {type: boolean, description: Only the date counts.}
      example: {timestamp: '1804240800000', is_all_day: false}
    Member:
      type: object
      required: [id, role]
      properties:
        id: {type: string}
        role: {type: string, enum: [assignee, follower]}
        type: {type: string, default: user}
      example: {id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94, role: assignee}
    NewTask:
      type: object
      required: [summary]
      properties:
        summary: {type: string, description: The title., maxLength: 3000, example: Write the release notes}
        description: {type: string, description: The details., maxLength: 3000}
        due:
          allOf: [{$ref: '#/components/schemas/Moment'}]
          description: 'When it is due: timestamp (Unix milliseconds) and is_all_day.'
        start:
          allOf: [{$ref: '#/components/schemas/Moment'}]
          description: When it starts, in the same form.
        completed_at:
          type: string
          description: When it was finished, in Unix milliseconds, or 0 while it is open.
        repeat_rule: {type: string, description: 'An RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=MO.'}
        extra: {type: string, description: Data of your own to keep with it.}
        is_milestone: {type: boolean, description: Mark it as a milestone.}
        members:
          type: array
          items: {$ref: '#/components/schemas/Member'}
          description: Assignees and followers.
          maxItems: 50
        tasklists:
          type: array
          items:
            type: object
            properties:
              tasklist_guid: {type: string}
              section_guid: {type: string}
          description: The lists to put it in.
        reminders:
          type: array
          items:
            type: object
            required: [relative_fire_minute]
            properties:
              relative_fire_minute: {type: integer}
          description: Minutes before it is due. Needs due.
          maxItems: 1
        custom_fields:
          type: array
          items: {type: object}
          description: Values for the custom fields of its lists.
        client_token:
          type: string
          description: Makes a repeated request do nothing new, for 5 minutes.
          minLength: 10
          maxLength: 100
    Task:
      type: object
      properties:
        guid: {type: string}
        summary: {type: string}
        description: {type: string}
        status: {type: string}
        url: {type: string}
        due: {$ref: '#/components/schemas/Moment'}
        start: {$ref: '#/components/schemas/Moment'}
        members: {type: array, items: {$ref: '#/components/schemas/Member'}}
        completed_at: {type: string, description: 'Unix milliseconds, or 0 while it is open.'}
        created_at: {type: string, description: Unix milliseconds.}
        updated_at: {type: string, description: Unix milliseconds.}
      example:
        guid: '3a9d6f12-8c4e-4b70-a5d3-1e7f2c9b6084'
        summary: Write the release notes
        status: todo
        url: https://applink.feishu.cn/client/todo/detail?guid=3a9d6f12-8c4e-4b70-a5d3-1e7f2c9b6084
        due: {timestamp: '1804240800000', is_all_day: false}
        completed_at: '0'
        created_at: '1803866400000'
    Tasklist:
      type: object
      properties:
        guid: {type: string, example: f06c2b85-4d19-4e3a-97b6-5a8e1d3c7f20}
        name: {type: string, example: Spring release}
        url:
          type: string
          example: https://applink.feishu.cn/client/todo/task_list?guid=f06c2b85-4d19-4e3a-97b6-5a8e1d3c7f20
        created_at: {type: string, example: '1803866400000'}
    Comment:
      type: object
      properties:
        id: {type: string, example: '7302345678901234567'}
        content: {type: string, example: The draft is ready.}
        resource_id: {type: string, example: '3a9d6f12-8c4e-4b70-a5d3-1e7f2c9b6084'}
        created_at: {type: string, example: '1803870000000'}
        creator:
          type: object
          properties:
            id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
  responses:
    Task:
      description: The task.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  task: {$ref: '#/components/schemas/Task'}
    Tasks:
      description: A page of tasks.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                allOf: [{$ref: api.yaml#/components/schemas/Page}]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Task'}}
    Tasklist:
      description: The task list.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  tasklist: {$ref: '#/components/schemas/Tasklist'}
