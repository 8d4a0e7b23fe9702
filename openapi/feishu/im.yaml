openapi: 3.0.3
info: {title: Feishu im, version: '1'}
tags: [{name: im, description: 'Messages, chats, reactions, pins and attachments'}]

paths:
  /open-apis/im/v1/messages:
    post:
      operationId: im.messages.create
      summary: Send a message to a chat or a person
      description: At most 5 a second to one chat or person. The bot needs the scope im:message:send_as_bot.
      security: [{user: ['im:message', 'im:message.send_as_user']}, {bot: []}]
      x-ocli-idempotency: {name: uuid, in: body, window: 3600, max-length: 50}
      x-ocli-keywords: [发送消息, 发消息]
      parameters:
        - name: receive_id_type
          in: query
          required: true
          description: What kind of id receive_id is.
          schema: {type: string, enum: [chat_id, open_id, user_id, union_id, email]}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [receive_id, msg_type, content]
              properties:
                receive_id:
                  type: string
                  description: The chat or person.
                  example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28
                msg_type: {$ref: '#/components/schemas/MessageType'}
                content:
                  $ref: '#/components/schemas/Content'
                uuid:
                  type: string
                  description: Makes a repeated request do nothing new, for an hour.
                  maxLength: 50
      responses: {'200': {$ref: '#/components/responses/Message'}}
    get:
      operationId: im.messages.list
      summary: List the messages of a chat or thread
      description: In a group the bot needs the scope im:message.group_msg.
      security:
        - {user: ['im:message:readonly', 'im:message.group_msg:get_as_user', 'im:message.p2p_msg:get_as_user']}
        - {bot: []}
      x-ocli-keywords: [历史消息, 聊天记录, history]
      x-ocli-columns: [message_id, create_time, sender.id, msg_type, body.content]
      parameters:
        - name: container_id_type
          in: query
          required: true
          description: What container_id names.
          schema: {type: string, enum: [chat, thread]}
        - name: container_id
          in: query
          required: true
          description: The chat's or thread's id.
          schema: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}
        - name: start_time
          in: query
          description: The earliest time, in Unix seconds.
          schema: {type: string}
        - {name: end_time, in: query, description: 'The latest time, in Unix seconds.', schema: {type: string}}
        - name: sort_type
          in: query
          description: The order.
          schema: {type: string, enum: [ByCreateTimeAsc, ByCreateTimeDesc], default: ByCreateTimeAsc}
        - {name: with_sender_name, in: query, description: Include each sender's name., schema: {type: boolean}}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 50, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of messages.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Message'}}

  /open-apis/im/v1/messages/{message_id}:
    parameters: [{$ref: '#/components/parameters/MessageId'}]
    get:
      operationId: im.messages.get
      summary: Get a message
      security: [{user: ['im:message:readonly']}, {bot: []}]
      x-ocli-keywords: [消息内容]
      parameters:
        - {name: with_sender_name, in: query, description: Include each sender's name., schema: {type: boolean}}
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: The message, in a list.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Message'}}
    put:
      operationId: im.messages.update
      summary: Edit a text or post message that the bot sent
      description: Needs the scope im:message:update.
      security: [{bot: []}]
      x-ocli-identities: [bot]
      x-ocli-keywords: [编辑消息]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [msg_type, content]
              properties:
                msg_type: {type: string, description: The kind of message., enum: [text, post]}
                content:
                  $ref: '#/components/schemas/Content'
      responses: {'200': {$ref: '#/components/responses/Message'}}
    patch:
      operationId: im.messages.patch
      summary: Replace the card in a card message
      security: [{user: ['im:message:update']}, {bot: []}]
      x-ocli-keywords: [更新卡片]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [content]
              properties:
                content:
                  type: string
                  description: The new card, as JSON in a string.
                  example: '{"elements":[]}'
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}
    delete:
      operationId: im.messages.delete
      summary: Recall a message
      security: [{user: ['im:message:recall']}, {bot: []}]
      x-ocli-keywords: [撤回消息]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/im/v1/messages/{message_id}/reply:
    parameters: [{$ref: '#/components/parameters/MessageId'}]
    post:
      operationId: im.messages.reply
      summary: Reply to a message
      description: The bot needs the scope im:message:send_as_bot.
      security: [{user: ['im:message', 'im:message.send_as_user']}, {bot: []}]
      x-ocli-idempotency: {name: uuid, in: body, window: 3600, max-length: 50}
      x-ocli-keywords: [回复消息]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [msg_type, content]
              properties:
                msg_type: {$ref: '#/components/schemas/MessageType'}
                content:
                  $ref: '#/components/schemas/Content'
                reply_in_thread: {type: boolean, description: Reply in a thread.}
                uuid:
                  type: string
                  description: Makes a repeated request do nothing new, for an hour.
                  maxLength: 50
      responses: {'200': {$ref: '#/components/responses/Message'}}

  /open-apis/im/v1/messages/{message_id}/forward:
    parameters: [{$ref: '#/components/parameters/MessageId'}]
    post:
      operationId: im.messages.forward
      summary: Forward a message
      security: [{user: ['im:message']}, {bot: []}]
      x-ocli-idempotency: {name: uuid, in: query, window: 3600, max-length: 50}
      x-ocli-keywords: [转发消息]
      parameters:
        - name: receive_id_type
          in: query
          required: true
          description: What kind of id receive_id is.
          schema: {type: string, enum: [chat_id, open_id, user_id, union_id, email, thread_id]}
        - name: uuid
          in: query
          description: Makes a repeated request do nothing new, for an hour.
          schema: {type: string, maxLength: 50}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [receive_id]
              properties:
                receive_id:
                  type: string
                  description: The chat, person or thread.
                  example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28
      responses: {'200': {$ref: '#/components/responses/Message'}}

  /open-apis/im/v1/messages/{message_id}/read_users:
    parameters: [{$ref: '#/components/parameters/MessageId'}]
    get:
      operationId: im.messages.read-users
      summary: List who has read a message
      security: [{user: ['im:message:readonly']}, {bot: []}]
      x-ocli-keywords: [已读]
      x-ocli-columns: [user_id, timestamp]
      parameters:
        - name: user_id_type
          in: query
          required: true
          description: The kind of user id in the reply.
          schema: {type: string, enum: [open_id, union_id, user_id], default: open_id}
        - $ref: api.yaml#/components/parameters/PageSize
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of readers.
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
                            user_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            timestamp: {type: string, example: '1803866430000'}

  /open-apis/im/v1/messages/{message_id}/resources/{file_key}:
    parameters:
      - $ref: '#/components/parameters/MessageId'
      - $ref: '#/components/parameters/FileKey'
    get:
      operationId: im.messages.resources.get
      summary: Download an image or file from a message
      security: [{user: ['im:message:readonly']}, {bot: []}]
      x-ocli-keywords: [下载附件, attachment]
      parameters:
        - name: type
          in: query
          required: true
          description: Audio and video count as file.
          schema: {type: string, enum: [file, image]}
      responses: {'200': {$ref: api.yaml#/components/responses/Bytes}}

  /open-apis/im/v1/messages/{message_id}/reactions:
    parameters: [{$ref: '#/components/parameters/MessageId'}]
    get:
      operationId: im.reactions.list
      summary: List a message's emoji reactions
      security: [{user: ['im:message.reactions:read']}, {bot: []}]
      x-ocli-keywords: [表情回复]
      x-ocli-columns: [reaction_id, reaction_type.emoji_type, operator.operator_id]
      parameters:
        - name: reaction_type
          in: query
          description: Only this emoji, such as THUMBSUP.
          schema: {type: string}
        - $ref: api.yaml#/components/parameters/PageSize
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: A page of reactions.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Reaction'}}
    post:
      operationId: im.reactions.create
      summary: React to a message with an emoji
      security: [{user: ['im:message.reactions:write_only']}, {bot: []}]
      x-ocli-keywords: [表情回复, 点赞]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reaction_type]
              properties:
                reaction_type:
                  type: object
                  description: The emoji.
                  required: [emoji_type]
                  properties:
                    emoji_type: {type: string}
                  example: {emoji_type: THUMBSUP}
      responses: {'200': {$ref: '#/components/responses/Reaction'}}

  /open-apis/im/v1/messages/{message_id}/reactions/{reaction_id}:
    parameters:
      - $ref: '#/components/parameters/MessageId'
      - $ref: '#/components/parameters/ReactionId'
    delete:
      operationId: im.reactions.delete
      summary: Remove a reaction
      security: [{user: ['im:message.reactions:write_only']}, {bot: []}]
      x-ocli-keywords: [删除表情]
      responses: {'200': {$ref: '#/components/responses/Reaction'}}

  /open-apis/im/v1/pins:
    get:
      operationId: im.pins.list
      summary: List a chat's pinned messages
      security: [{user: ['im:message.pins:read']}, {bot: []}]
      x-ocli-keywords: [置顶消息]
      x-ocli-columns: [message_id, operator_id, create_time]
      parameters:
        - name: chat_id
          in: query
          required: true
          description: The chat's id.
          schema: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}
        - name: start_time
          in: query
          description: The earliest time, in Unix milliseconds.
          schema: {type: string}
        - name: end_time
          in: query
          description: The latest time, in Unix milliseconds.
          schema: {type: string}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of pins.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Pin'}}
    post:
      operationId: im.pins.create
      summary: Pin a message
      security: [{user: ['im:message.pins:write_only']}, {bot: []}]
      x-ocli-keywords: [置顶消息]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message_id]
              properties:
                message_id:
                  type: string
                  description: The message's id.
                  example: om_9e4a7c1d3f5b48a2b6c0d8e2f1a73c59
      responses:
        '200':
          description: The pin.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      pin: {$ref: '#/components/schemas/Pin'}

  /open-apis/im/v1/pins/{message_id}:
    parameters: [{$ref: '#/components/parameters/MessageId'}]
    delete:
      operationId: im.pins.delete
      summary: Unpin a message
      security: [{user: ['im:message.pins:write_only']}, {bot: []}]
      x-ocli-keywords: [取消置顶]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/im/v1/chats:
    get:
      operationId: im.chats.list
      summary: List the group chats that the caller is in
      security: [{user: ['im:chat:read']}, {bot: []}]
      x-ocli-keywords: [群列表, 群聊]
      x-ocli-columns: [chat_id, name, description, external]
      parameters:
        - name: sort_type
          in: query
          description: The order.
          schema: {type: string, enum: [ByCreateTimeAsc, ByActiveTimeDesc], default: ByCreateTimeAsc}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 100, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Chats'}}
    post:
      operationId: im.chats.create
      summary: Create a group chat
      description: The bot needs the scope im:chat:create.
      security: [{user: ['im:chat:create_by_user']}, {bot: []}]
      x-ocli-idempotency: {name: uuid, in: query, window: 36000, max-length: 50}
      x-ocli-keywords: [创建群, 建群]
      parameters:
        - name: set_bot_manager
          in: query
          description: Make the bot a manager when someone else is the owner.
          schema: {type: boolean}
        - name: uuid
          in: query
          description: Makes a repeated request do nothing new, for 10 hours.
          schema: {type: string, maxLength: 50}
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, description: The name., example: Product team}
                description: {type: string, description: What the chat is for.}
                avatar: {type: string, description: The key of an image uploaded as an avatar.}
                owner_id: {type: string, description: The owner.}
                chat_type:
                  type: string
                  description: Whether anyone can find and join it.
                  enum: [private, public]
                user_id_list: {type: array, items: {type: string}, description: People to add., maxItems: 50}
                bot_id_list:
                  type: array
                  items: {type: string}
                  description: Bots to add, by app id.
                  maxItems: 5
                group_message_type:
                  type: string
                  description: Whether messages form threads.
                  enum: [chat, thread]
                  default: chat
      responses: {'200': {$ref: '#/components/responses/Chat'}}

  /open-apis/im/v1/chats/search:
    get:
      operationId: im.chats.search
      summary: Search the visible group chats by keyword
      security: [{user: ['im:chat:read']}, {bot: []}]
      x-ocli-keywords: [搜索群]
      x-ocli-columns: [chat_id, name, description, external]
      parameters:
        - name: query
          in: query
          description: Words to look for.
          schema: {type: string, maxLength: 64, example: Product}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 100, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Chats'}}

  /open-apis/im/v2/chats/search:
    post:
      operationId: im.chats.advanced-search
      summary: Search group chats by keyword, member or kind
      security: [{user: ['im:chat:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [搜索群]
      x-ocli-columns: [id, meta_data.name, meta_data.description]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 100, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                query:
                  type: string
                  description: Words to look for. Put double quotes around any with a hyphen.
                  example: Product
                filter:
                  type: object
                  description: Narrows the search.
                  properties:
                    search_types:
                      type: array
                      items: {type: string, enum: [private, external, public_joined, public_not_joined]}
                    member_ids: {type: array, items: {type: string}, maxItems: 50}
                    is_manager: {type: boolean}
                    disable_search_by_user: {type: boolean}
                sorter:
                  type: string
                  description: The order.
                  enum: [create_time_desc, update_time_desc, member_count_desc]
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
                            id: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}
                            meta_data: {$ref: '#/components/schemas/Chat'}
                      total: {type: integer, example: 1}

  /open-apis/im/v1/chat_p2p/batch_query:
    post:
      operationId: im.chats.direct
      summary: Find the caller's direct chats with some people
      description: Feishu's own CLI calls this endpoint, but its documentation does not list it.
      security: [{user: ['im:chat:read']}]
      x-ocli-identities: [user]
      x-ocli-risk: read
      x-ocli-keywords: [单聊, 私聊, p2p]
      parameters:
        - name: chatter_id_type
          in: query
          required: true
          description: The kind of id in chatter_ids.
          schema: {type: string, enum: [open_id], default: open_id}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [chatter_ids]
              properties:
                chatter_ids:
                  type: array
                  items: {type: string}
                  description: The people.
                  minItems: 1
                  example: [ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94]
      responses:
        '200':
          description: The chats that exist.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      p2p_chats:
                        type: array
                        items:
                          type: object
                          properties:
                            chat_id: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}

  /open-apis/im/v1/chats/{chat_id}:
    parameters: [{$ref: '#/components/parameters/ChatId'}]
    get:
      operationId: im.chats.get
      summary: Get a chat
      security: [{user: ['im:chat:read']}, {bot: []}]
      x-ocli-keywords: [群信息]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      responses:
        '200':
          description: The chat.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      name: {type: string, example: Product team}
                      description: {type: string, example: Releases and reviews}
                      owner_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
                      chat_mode: {type: string, example: group}
                      chat_type: {type: string, example: private}
    put:
      operationId: im.chats.update
      summary: Update a chat's name, owner or settings
      security: [{user: ['im:chat:update']}, {bot: []}]
      x-ocli-keywords: [更新群, 群设置, rename]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, description: The name., example: Product team}
                description: {type: string, description: What the chat is for.}
                avatar: {type: string, description: The key of an image uploaded as an avatar.}
                owner_id: {type: string, description: The owner.}
                chat_type:
                  type: string
                  description: Whether anyone can find and join it.
                  enum: [private, public]
                edit_permission:
                  type: string
                  description: Who may change the settings.
                  enum: [only_owner, all_members]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}
    delete:
      operationId: im.chats.delete
      summary: Disband a group chat
      security: [{user: ['im:chat:delete']}, {bot: []}]
      x-ocli-keywords: [解散群]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/im/v1/chats/{chat_id}/link:
    parameters: [{$ref: '#/components/parameters/ChatId'}]
    post:
      operationId: im.chats.link
      summary: Make a link for joining a chat
      security: [{user: ['im:chat:read']}, {bot: []}]
      x-ocli-keywords: [群链接, invite]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                validity_period:
                  type: string
                  description: How long the link works.
                  enum: [week, year, permanently]
                  default: week
                  example: week
      responses:
        '200':
          description: The link.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      share_link:
                        type: string
                        example: https://applink.feishu.cn/client/chat/chatter/add_by_link?link_token=3f8k
                      expire_time: {type: string, example: '1804435200'}
                      is_permanent: {type: boolean, example: false}

  /open-apis/im/v1/chats/{chat_id}/members:
    parameters: [{$ref: '#/components/parameters/ChatId'}]
    get:
      operationId: im.chats.members.list
      summary: List a chat's members
      security: [{user: ['im:chat.members:read']}, {bot: []}]
      x-ocli-keywords: [群成员]
      x-ocli-columns: [member_id, name]
      parameters:
        - name: member_id_type
          in: query
          description: The kind of id in the reply.
          schema: {type: string, enum: [open_id, union_id, user_id], default: open_id}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 100}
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
                      items:
                        type: array
                        items:
                          type: object
                          properties:
                            member_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            name: {type: string, example: Zhang Wei}
                      member_total: {type: integer, example: 1}
    post:
      operationId: im.chats.members.create
      summary: Add people or bots to a chat
      security: [{user: ['im:chat.members:write_only']}, {bot: []}]
      x-ocli-keywords: [拉人, 入群, invite]
      parameters:
        - $ref: '#/components/parameters/MemberIdType'
        - name: succeed_type
          in: query
          description: How ids that cannot be added are handled.
          schema: {type: integer, enum: [0, 1, 2]}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id_list]
              properties:
                id_list:
                  type: array
                  items: {type: string}
                  description: Whom to add.
                  minItems: 1
                  maxItems: 50
                  example: [ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94]
      responses:
        '200':
          description: The ids that were not added.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      invalid_id_list: {type: array, items: {type: string}, example: []}
                      not_existed_id_list: {type: array, items: {type: string}, example: []}
                      pending_approval_id_list: {type: array, items: {type: string}, example: []}
    delete:
      operationId: im.chats.members.delete
      summary: Remove people or bots from a chat
      security: [{user: ['im:chat.members:write_only']}, {bot: []}]
      x-ocli-keywords: [移出群, 踢人]
      parameters: [{$ref: '#/components/parameters/MemberIdType'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id_list]
              properties:
                id_list:
                  type: array
                  items: {type: string}
                  description: Whom to remove.
                  minItems: 1
                  example: [ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94]
      responses:
        '200':
          description: The ids that were not removed.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      invalid_id_list: {type: array, items: {type: string}, example: []}

  /open-apis/im/v1/images:
    post:
      operationId: im.images.create
      summary: Upload an image for a message or an avatar
      security: [{user: ['im:resource']}, {bot: []}]
      x-ocli-keywords: [上传图片]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [image_type, image]
              properties:
                image_type: {type: string, description: What it is for., enum: [message, avatar]}
                image: {type: string, format: binary, description: 'The image, at most 10 MB.'}
      responses:
        '200':
          description: The image's key.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      image_key: {type: string, example: img_v3_02k7_5c1e8a3d}

  /open-apis/im/v1/images/{image_key}:
    parameters: [{$ref: '#/components/parameters/ImageKey'}]
    get:
      operationId: im.images.get
      summary: Download an image that the bot uploaded
      security: [{bot: []}]
      x-ocli-identities: [bot]
      x-ocli-keywords: [下载图片]
      responses: {'200': {$ref: api.yaml#/components/responses/Bytes}}

  /open-apis/im/v1/files:
    post:
      operationId: im.files.create
      summary: Upload a file for a message
      security: [{user: ['im:resource']}, {bot: []}]
      x-ocli-keywords: [上传文件]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file_type, file_name, file]
              properties:
                file_type:
                  type: string
                  description: Its kind. Any file may go as stream.
                  enum: [stream, opus, mp4, pdf, doc, xls, ppt]
                file_name: {type: string, description: 'Its name, with the extension.', example: report.txt}
                duration: {type: integer, description: 'The length of audio or video, in milliseconds.'}
                file: {type: string, format: binary, description: 'The file: not empty, and at most 30 MB.'}
      responses:
        '200':
          description: The file's key.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      file_key: {type: string, example: file_v3_00k7_9b2d6f4a}

  /open-apis/im/v1/files/{file_key}:
    parameters: [{$ref: '#/components/parameters/FileKey'}]
    get:
      operationId: im.files.get
      summary: Download a file that the bot uploaded
      security: [{bot: []}]
      x-ocli-identities: [bot]
      x-ocli-keywords: [下载文件]
      responses: {'200': {$ref: api.yaml#/components/responses/Bytes}}

components:
  parameters:
    MessageId:
      name: message_id
      in: path
      required: true
      description: The message's id.
      schema: {type: string, example: om_9e4a7c1d3f5b48a2b6c0d8e2f1a73c59}
    ChatId:
      name: chat_id
      in: path
      required: true
      description: The chat's id.
      schema: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}
    ReactionId:
      name: reaction_id
      in: path
      required: true
      description: The reaction's id.
      schema: {type: string, example: Rk4vT9xQ2mLc7WbN}
    ImageKey:
      name: image_key
      in: path
      required: true
      description: The image's key.
      schema: {type: string, example: img_v3_02k7_5c1e8a3d}
    FileKey:
      name: file_key
      in: path
      required: true
      description: The file's key.
      schema: {type: string, example: file_v3_00k7_9b2d6f4a}
    MemberIdType:
      name: member_id_type
      in: query
      description: The kind of id in id_list. Bots go by app_id.
      schema: {type: string, enum: [open_id, union_id, user_id, app_id], default: open_id}
  schemas:
    MessageType:
      type: string
      description: The kind of message.
      enum: [text, post, image, file, audio, media, sticker, interactive, share_chat, share_user, system]
    Content:
      type: string
      description: >-
        JSON in a string, shaped by msg_type: {"text"}, {"image_key"}, {"file_key"}, a post or a card. At
        most 150 KB for text, and 30 KB for a post or a card.
      example: '{"text":"Hello"}'
    Message:
      type: object
      properties:
        message_id: {type: string}
        chat_id: {type: string}
        root_id: {type: string}
        parent_id: {type: string}
        thread_id: {type: string}
        msg_type: {type: string}
        create_time: {type: string, description: Unix milliseconds.}
        update_time: {type: string, description: Unix milliseconds.}
        deleted: {type: boolean}
        updated: {type: boolean}
        sender:
          type: object
          properties:
            id: {type: string}
            id_type: {type: string}
            sender_type: {type: string}
            sender_name: {type: string}
        body:
          type: object
          properties:
            content:
              $ref: '#/components/schemas/Content'
        mentions:
          type: array
          items:
            type: object
            properties:
              key: {type: string}
              id: {type: string}
              name: {type: string}
      example:
        message_id: om_9e4a7c1d3f5b48a2b6c0d8e2f1a73c59
        chat_id: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28
        msg_type: text
        create_time: '1803866400000'
        deleted: false
        updated: false
        sender:
          id: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62
          id_type: open_id
          sender_type: user
          sender_name: Li Na
        body: {content: '{"text":"The release is out."}'}
    Chat:
      type: object
      properties:
        chat_id: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}
        name: {type: string, example: Product team}
        description: {type: string, example: Releases and reviews}
        owner_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
        external: {type: boolean, example: false}
        chat_status: {type: string, example: normal}
    Reaction:
      type: object
      properties:
        reaction_id: {type: string, example: Rk4vT9xQ2mLc7WbN}
        action_time: {type: string, example: '1803866460000'}
        operator:
          type: object
          properties:
            operator_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
            operator_type: {type: string, example: user}
        reaction_type:
          type: object
          properties:
            emoji_type: {type: string, example: THUMBSUP}
    Pin:
      type: object
      properties:
        message_id: {type: string, example: om_9e4a7c1d3f5b48a2b6c0d8e2f1a73c59}
        chat_id: {type: string, example: oc_2c7d4e9f1a6b43d8b0e5a3c9f7d16e28}
        operator_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
        create_time: {type: string, example: '1803866520000'}
  responses:
    Message:
      description: The message.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data: {$ref: '#/components/schemas/Message'}
    Reaction:
      description: The reaction.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data: {$ref: '#/components/schemas/Reaction'}
    Chat:
      description: The chat.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data: {$ref: '#/components/schemas/Chat'}
    Chats:
      description: A page of chats.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                allOf: [{$ref: api.yaml#/components/schemas/Page}]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Chat'}}
