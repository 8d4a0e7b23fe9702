openapi: 3.0.3
info: {title: Feishu calendar, version: '1'}
tags: [{name: calendar, description: 'Calendars, events, attendees and free/busy times'}]

paths:
  /open-apis/calendar/v4/calendars:
    get:
      operationId: calendar.calendars.list
      summary: List the caller's calendars
      security: [{user: ['calendar:calendar:read']}, {bot: []}]
      x-ocli-paging: {param: page_token, items: data.calendar_list, next: data.page_token, more: data.has_more}
      x-ocli-keywords: [日历列表]
      x-ocli-columns: [calendar_id, summary, type, role]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 50, maximum: 1000, default: 500}
        - $ref: api.yaml#/components/parameters/PageToken
        - name: sync_token
          in: query
          description: List only what has changed since the reply that gave this token.
          schema: {type: string}
      responses:
        '200':
          description: A page of calendars.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      calendar_list: {type: array, items: {$ref: '#/components/schemas/Calendar'}}
                      sync_token: {type: string, example: sync_1803830400}
    post:
      operationId: calendar.calendars.create
      summary: Create a shared calendar
      security: [{user: ['calendar:calendar:create']}, {bot: []}]
      x-ocli-keywords: [创建日历, 共享日历]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CalendarFields'}
      responses: {'200': {$ref: '#/components/responses/Calendar'}}

  /open-apis/calendar/v4/calendars/primary:
    post:
      operationId: calendar.calendars.primary
      summary: Get the caller's primary calendar
      security: [{user: ['calendar:calendar:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [主日历]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      responses:
        '200':
          description: The calendar and its owner.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      calendars:
                        type: array
                        items:
                          type: object
                          properties:
                            calendar: {$ref: '#/components/schemas/Calendar'}
                            user_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}

  /open-apis/calendar/v4/calendars/search:
    post:
      operationId: calendar.calendars.search
      summary: Search public calendars by title
      security: [{user: ['calendar:calendar:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-paging: {param: page_token, items: data.items, next: data.page_token}
      x-ocli-keywords: [搜索日历]
      x-ocli-columns: [calendar_id, summary, type, role]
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
                query: {type: string, description: Words of the title., example: Product}
      responses:
        '200':
          description: A page of calendars.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Calendar'}}
                      page_token: {type: string, example: ''}

  /open-apis/calendar/v4/calendars/{calendar_id}:
    parameters: [{$ref: '#/components/parameters/CalendarId'}]
    get:
      operationId: calendar.calendars.get
      summary: Get a calendar
      security: [{user: ['calendar:calendar:read']}, {bot: []}]
      x-ocli-keywords: [日历信息]
      responses:
        '200':
          description: The calendar.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data: {$ref: '#/components/schemas/Calendar'}
    patch:
      operationId: calendar.calendars.patch
      summary: Update a calendar's title, color or visibility
      security: [{user: ['calendar:calendar:update']}, {bot: []}]
      x-ocli-keywords: [更新日历]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CalendarFields'}
      responses: {'200': {$ref: '#/components/responses/Calendar'}}
    delete:
      operationId: calendar.calendars.delete
      summary: Delete a shared calendar
      security: [{user: ['calendar:calendar:delete']}, {bot: []}]
      x-ocli-keywords: [删除日历]
      parameters: [{$ref: '#/components/parameters/SharedCalendarId'}]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/calendar/v4/calendars/{calendar_id}/subscribe:
    parameters: [{$ref: '#/components/parameters/SharedCalendarId'}]
    post:
      operationId: calendar.calendars.subscribe
      summary: Subscribe to a calendar
      security: [{user: ['calendar:calendar:subscribe']}, {bot: []}]
      x-ocli-keywords: [订阅日历]
      responses: {'200': {$ref: '#/components/responses/Calendar'}}

  /open-apis/calendar/v4/calendars/{calendar_id}/unsubscribe:
    parameters: [{$ref: '#/components/parameters/SharedCalendarId'}]
    post:
      operationId: calendar.calendars.unsubscribe
      summary: Unsubscribe from a calendar
      security: [{user: ['calendar:calendar:subscribe']}, {bot: []}]
      x-ocli-keywords: [取消订阅]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/calendar/v4/calendars/{calendar_id}/acls:
    parameters: [{$ref: '#/components/parameters/CalendarId'}]
    get:
      operationId: calendar.acls.list
      summary: List who has access to a calendar
      security: [{user: ['calendar:calendar.acl:read']}, {bot: []}]
      x-ocli-paging: {param: page_token, items: data.acls, next: data.page_token, more: data.has_more}
      x-ocli-keywords: [日历权限]
      x-ocli-columns: [acl_id, role, scope.user_id]
      parameters:
        - $ref: api.yaml#/components/parameters/UserIdType
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
      responses:
        '200':
          description: A page of rules.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    allOf: [{$ref: api.yaml#/components/schemas/Page}]
                    properties:
                      acls: {type: array, items: {$ref: '#/components/schemas/Acl'}}
    post:
      operationId: calendar.acls.create
      summary: Share a calendar with a person
      security: [{user: ['calendar:calendar.acl:create']}, {bot: []}]
      x-ocli-keywords: [日历权限, 访问控制]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AclFields'}
      responses:
        '200':
          description: The rule.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data: {$ref: '#/components/schemas/Acl'}

  /open-apis/calendar/v4/calendars/{calendar_id}/acls/{acl_id}:
    parameters:
      - $ref: '#/components/parameters/CalendarId'
      - $ref: '#/components/parameters/AclId'
    delete:
      operationId: calendar.acls.delete
      summary: Take away a person's access to a calendar
      security: [{user: ['calendar:calendar.acl:delete']}, {bot: []}]
      x-ocli-keywords: [日历权限]
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/calendar/v4/calendars/{calendar_id}/events:
    parameters: [{$ref: '#/components/parameters/CalendarId'}]
    get:
      operationId: calendar.events.list
      summary: List a calendar's events
      description: >-
        A recurring event appears once; instance-view gives each occurrence. A range cannot be combined with
        anchor_time, sync_token or paging, and is cut off at page_size.
      security: [{user: ['calendar:calendar.event:read']}, {bot: []}]
      x-ocli-keywords: [日程列表, 会议, meetings]
      x-ocli-columns: [event_id, summary, start_time.timestamp, end_time.timestamp, status]
      parameters:
        - name: start_time
          in: query
          description: Start of a range, in Unix seconds. Give end_time too.
          schema: {type: string}
        - {name: end_time, in: query, description: 'End of the range, in Unix seconds.', schema: {type: string}}
        - name: anchor_time
          in: query
          description: List the events from this time on, in Unix seconds.
          schema: {type: string}
        - name: sync_token
          in: query
          description: List only what has changed since the reply that gave this token.
          schema: {type: string}
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 50, maximum: 1000, default: 500}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Events'}}
    post:
      operationId: calendar.events.create
      summary: Create an event
      description: Attendees are added afterwards, with calendar.events.attendees.create.
      security: [{user: ['calendar:calendar.event:create']}, {bot: []}]
      x-ocli-idempotency: {name: idempotency_key, in: query, min-length: 32, max-length: 128}
      x-ocli-keywords: [创建日程, 会议, meeting, schedule]
      parameters:
        - name: idempotency_key
          in: query
          description: Makes a repeated request create nothing new.
          schema: {type: string, minLength: 32, maxLength: 128}
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema: {allOf: [{$ref: '#/components/schemas/EventFields'}], required: [start_time, end_time]}
      responses: {'200': {$ref: '#/components/responses/Event'}}

  /open-apis/calendar/v4/calendars/{calendar_id}/events/instance_view:
    parameters: [{$ref: '#/components/parameters/CalendarId'}]
    get:
      operationId: calendar.events.instance-view
      summary: List the events in a time range, with each occurrence of recurring ones
      description: >-
        The range must be under 40 days (else code 193103) and hold at most 1000 occurrences (else 193104).
      security: [{user: ['calendar:calendar.event:read']}, {bot: []}]
      x-ocli-keywords: [日程视图, 日程安排]
      x-ocli-columns: [event_id, summary, start_time.timestamp, end_time.timestamp, status]
      parameters:
        - $ref: '#/components/parameters/From'
        - $ref: '#/components/parameters/To'
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: The occurrences.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Event'}}
              example:
                code: 0
                msg: success
                data:
                  items:
                    - event_id: b24f8e61-5a3d-4c97-8e12-6f0a9d7c3b58_0
                      summary: Team stand-up
                      start_time: {timestamp: '1803864600', timezone: Asia/Shanghai}
                      end_time: {timestamp: '1803865500', timezone: Asia/Shanghai}
                      status: confirmed
                      free_busy_status: busy
                      self_rsvp_status: accept
                      vchat: {vc_type: vc}
                    - event_id: e9a07c42-1b6f-4d35-b8c4-2a5d7f3e9016_0
                      summary: One-to-one with Zhang Wei
                      start_time: {timestamp: '1803870000', timezone: Asia/Shanghai}
                      end_time: {timestamp: '1803871800', timezone: Asia/Shanghai}
                      status: confirmed
                      free_busy_status: busy
                      self_rsvp_status: accept
                    - event_id: '7d1e5c3a-92b4-4f68-a0c7-3e8b6d2f1a45_0'
                      summary: Design review
                      start_time: {timestamp: '1803880800', timezone: Asia/Shanghai}
                      end_time: {timestamp: '1803884400', timezone: Asia/Shanghai}
                      status: confirmed
                      free_busy_status: busy
                      self_rsvp_status: accept
                      location: {name: Room 4A}
                    - event_id: c53b9d18-7e20-4a6c-9f41-8d6e0b2a7c93_0
                      summary: Release planning
                      start_time: {timestamp: '1803889800', timezone: Asia/Shanghai}
                      end_time: {timestamp: '1803893400', timezone: Asia/Shanghai}
                      status: confirmed
                      free_busy_status: busy
                      self_rsvp_status: tentative

  /open-apis/calendar/v4/calendars/{calendar_id}/events/search:
    parameters: [{$ref: '#/components/parameters/CalendarId'}]
    post:
      operationId: calendar.events.search
      summary: Search a calendar's events
      security: [{user: ['calendar:calendar.event:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-paging: {param: page_token, items: data.items, next: data.page_token}
      x-ocli-keywords: [搜索日程]
      x-ocli-columns: [event_id, summary, start_time.timestamp, end_time.timestamp, status]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string, description: Words to look for., example: review}
                filter:
                  type: object
                  description: Narrows the search by time or attendee.
                  properties:
                    start_time: {$ref: '#/components/schemas/Time'}
                    end_time: {$ref: '#/components/schemas/Time'}
                    user_ids: {type: array, items: {type: string}}
                    room_ids: {type: array, items: {type: string}}
                    chat_ids: {type: array, items: {type: string}}
      responses:
        '200':
          description: A page of events.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Event'}}
                      page_token: {type: string, example: ''}

  /open-apis/calendar/v4/calendars/{calendar_id}/events/{event_id}:
    parameters:
      - $ref: '#/components/parameters/CalendarId'
      - $ref: '#/components/parameters/EventId'
    get:
      operationId: calendar.events.get
      summary: Get an event
      security: [{user: ['calendar:calendar.event:read']}, {bot: []}]
      x-ocli-keywords: [日程详情]
      parameters:
        - {name: need_attendee, in: query, description: Include the attendees., schema: {type: boolean}}
        - name: max_attendee_num
          in: query
          description: How many attendees to include.
          schema: {type: integer, maximum: 100, default: 10}
        - $ref: api.yaml#/components/parameters/UserIdType
      responses: {'200': {$ref: '#/components/responses/Event'}}
    patch:
      operationId: calendar.events.patch
      summary: Update or reschedule an event
      description: Only the fields given are changed.
      security: [{user: ['calendar:calendar.event:update']}, {bot: []}]
      x-ocli-keywords: [更新日程, 修改日程]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EventFields'}
      responses: {'200': {$ref: '#/components/responses/Event'}}
    delete:
      operationId: calendar.events.delete
      summary: Delete an event
      security: [{user: ['calendar:calendar.event:delete']}, {bot: []}]
      x-ocli-keywords: [删除日程, 取消会议, cancel]
      parameters:
        - {name: need_notification, in: query, description: Tell the attendees., schema: {type: boolean}}
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/calendar/v4/calendars/{calendar_id}/events/{event_id}/instances:
    parameters:
      - $ref: '#/components/parameters/CalendarId'
      - $ref: '#/components/parameters/EventId'
    get:
      operationId: calendar.events.instances
      summary: List the occurrences of one recurring event
      security: [{user: ['calendar:calendar.event:read']}, {bot: []}]
      x-ocli-keywords: [重复日程]
      x-ocli-columns: [event_id, summary, start_time.timestamp, end_time.timestamp, status]
      parameters:
        - $ref: '#/components/parameters/From'
        - $ref: '#/components/parameters/To'
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, default: 50}
        - $ref: api.yaml#/components/parameters/PageToken
      responses: {'200': {$ref: '#/components/responses/Events'}}

  /open-apis/calendar/v4/calendars/{calendar_id}/events/{event_id}/reply:
    parameters:
      - $ref: '#/components/parameters/CalendarId'
      - $ref: '#/components/parameters/EventId'
    post:
      operationId: calendar.events.reply
      summary: Accept or decline an invitation
      security: [{user: ['calendar:calendar.event:reply']}, {bot: []}]
      x-ocli-keywords: [回复日程, rsvp]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rsvp_status]
              properties:
                rsvp_status: {type: string, description: The answer., enum: [accept, decline, tentative]}
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/calendar/v4/calendars/{calendar_id}/events/{event_id}/attendees:
    parameters:
      - $ref: '#/components/parameters/CalendarId'
      - $ref: '#/components/parameters/EventId'
    get:
      operationId: calendar.events.attendees.list
      summary: List an event's attendees
      security: [{user: ['calendar:calendar.event:read']}, {bot: []}]
      x-ocli-keywords: [参与人]
      x-ocli-columns: [attendee_id, type, display_name, rsvp_status]
      parameters:
        - name: page_size
          in: query
          description: Items in a page.
          schema: {type: integer, minimum: 1, maximum: 100, default: 20}
        - $ref: api.yaml#/components/parameters/PageToken
        - $ref: api.yaml#/components/parameters/UserIdType
      responses:
        '200':
          description: A page of attendees.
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
                        items: {$ref: '#/components/schemas/Attendee'}
                        example:
                          - attendee_id: user_7012345678901234567
                            type: user
                            user_id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94
                            display_name: Zhang Wei
                            rsvp_status: needs_action
    post:
      operationId: calendar.events.attendees.create
      summary: Invite people, chats or rooms to an event
      security: [{user: ['calendar:calendar.event:update']}, {bot: []}]
      x-ocli-keywords: [添加参与人, 邀请, 会议室]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [attendees]
              properties:
                attendees:
                  type: array
                  items: {$ref: '#/components/schemas/Attendee'}
                  description: Whom to add.
                  maxItems: 1000
                  example: [{type: user, user_id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}]
                need_notification: {type: boolean, description: Tell them., default: true}
      responses:
        '200':
          description: The attendees.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      attendees:
                        type: array
                        items: {$ref: '#/components/schemas/Attendee'}
                        example:
                          - attendee_id: user_7012345678901234567
                            type: user
                            user_id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94
                            display_name: Zhang Wei
                            rsvp_status: needs_action

  /open-apis/calendar/v4/calendars/{calendar_id}/events/{event_id}/attendees/batch_delete:
    parameters:
      - $ref: '#/components/parameters/CalendarId'
      - $ref: '#/components/parameters/EventId'
    post:
      operationId: calendar.events.attendees.batch-delete
      summary: Remove attendees from an event
      security: [{user: ['calendar:calendar.event:update']}, {bot: []}]
      x-ocli-risk: destructive
      x-ocli-keywords: [删除参与人]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                attendee_ids:
                  type: array
                  items: {type: string}
                  description: Whom to remove, by attendee id.
                  example: [user_7012345678901234567]
                delete_ids:
                  type: array
                  items: {$ref: '#/components/schemas/Attendee'}
                  description: Whom to remove, by type and their own id.
                need_notification: {type: boolean, description: Tell them.}
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/calendar/v4/freebusy/list:
    post:
      operationId: calendar.freebusy.list
      summary: List when a person or a meeting room is busy
      security: [{user: ['calendar:calendar.free_busy:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [忙闲, 空闲, availability]
      x-ocli-columns: [start_time, end_time, rsvp_status]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [time_min, time_max]
              properties:
                time_min:
                  type: string
                  description: Start of the range, in RFC 3339.
                  example: '2027-03-01T00:00:00+08:00'
                time_max:
                  type: string
                  description: End of the range, at most 90 days on.
                  example: '2027-03-02T00:00:00+08:00'
                user_id:
                  type: string
                  description: The person. Give this or room_id.
                  example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94
                room_id: {type: string, description: The meeting room.}
                only_busy: {type: boolean, description: Leave out events that are marked free.}
                include_external_calendar: {type: boolean, description: Count linked third-party calendars.}
                need_rsvp_status: {type: boolean, description: Include the answer to each invitation.}
      responses:
        '200':
          description: The busy periods.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      freebusy_list: {type: array, items: {$ref: '#/components/schemas/Busy'}}

  /open-apis/calendar/v4/freebusy/batch:
    post:
      operationId: calendar.freebusy.batch
      summary: List when each of several people is busy
      security: [{user: ['calendar:calendar.free_busy:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [批量忙闲]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [time_min, time_max, user_ids]
              properties:
                time_min:
                  type: string
                  description: Start of the range, in RFC 3339.
                  example: '2027-03-01T00:00:00+08:00'
                time_max:
                  type: string
                  description: End of the range, in RFC 3339.
                  example: '2027-03-02T00:00:00+08:00'
                user_ids:
                  type: array
                  items: {type: string}
                  description: The people.
                  example: [ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94]
                only_busy: {type: boolean, description: Leave out events that are marked free.}
                include_external_calendar: {type: boolean, description: Count linked third-party calendars.}
                need_rsvp_status: {type: boolean, description: Include the answer to each invitation.}
      responses:
        '200':
          description: Each person's busy periods.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      freebusy_lists:
                        type: array
                        items:
                          type: object
                          properties:
                            user_id: {type: string, example: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
                            freebusy_items: {type: array, items: {$ref: '#/components/schemas/Busy'}}

components:
  parameters:
    CalendarId:
      name: calendar_id
      in: path
      required: true
      description: The calendar's id, or primary for the caller's own.
      schema: {type: string, example: primary}
    SharedCalendarId:
      name: calendar_id
      in: path
      required: true
      description: The calendar's id.
      schema: {type: string, example: feishu.cn_Hq3Zt8Wk@group.calendar.feishu.cn}
    EventId:
      name: event_id
      in: path
      required: true
      description: The event's id.
      schema: {type: string, example: '7d1e5c3a-92b4-4f68-a0c7-3e8b6d2f1a45_0'}
    AclId:
      name: acl_id
      in: path
      required: true
      description: The access rule's id.
      schema: {type: string, example: user_7012345678901234567}
    From:
      name: start_time
      in: query
      required: true
      description: Start of the range, in Unix seconds.
      schema: {type: string, example: '1803830400'}
    To:
      name: end_time
      in: query
      required: true
      description: End of the range, in Unix seconds.
      schema: {type: string, example: '1803916799'}
  schemas:
    CalendarFields:
      type: object
      properties:
        summary: {type: string, description: The title., example: Product team}
        description: {type: string, description: What the calendar is for., example: Releases and reviews}
        permissions:
          type: string
          description: What other people see.
          enum: [private, show_only_free_busy, public]
        color: {type: integer, description: An RGB value as a 32-bit integer., example: -1}
        summary_alias: {type: string, description: A title that only the caller sees., example: Product}
    Calendar:
      allOf: [{$ref: '#/components/schemas/CalendarFields'}]
      properties:
        calendar_id: {type: string, example: feishu.cn_Hq3Zt8Wk@group.calendar.feishu.cn}
        type: {type: string, example: primary}
        role: {type: string, example: owner}
    Time:
      type: object
      description: Either timestamp or date, never both.
      properties:
        timestamp: {type: string, description: Unix seconds.}
        date: {type: string, description: 'YYYY-MM-DD, for an all-day event. An end date is exclusive.'}
        timezone:
          type: string
          description: An IANA zone. Asia/Shanghai when left out, and UTC for an all-day event.
      example: {timestamp: '1803880800'}
    EventFields:
      type: object
      properties:
        summary: {type: string, description: The title., maxLength: 1000, example: Design review}
        description: {type: string, description: The details., maxLength: 40960}
        start_time:
          allOf: [{$ref: '#/components/schemas/Time'}]
          description: The start, with timestamp (Unix seconds) or date.
          example: {timestamp: '1803880800'}
        end_time:
          allOf: [{$ref: '#/components/schemas/Time'}]
          description: The end, with timestamp or an exclusive date.
          example: {timestamp: '1803884400'}
        need_notification: {type: boolean, description: Tell the attendees about the change.}
        visibility: {type: string, description: Who sees the details., enum: [default, public, private]}
        attendee_ability:
          type: string
          description: What attendees may do.
          enum: [none, can_see_others, can_invite_others, can_modify_event]
        free_busy_status: {type: string, description: Whether the event blocks the time., enum: [busy, free]}
        location:
          type: object
          description: Where it takes place.
          properties:
            name: {type: string}
            address: {type: string}
        vchat:
          type: object
          description: The video meeting.
          properties:
            vc_type: {type: string, enum: [vc, third_party, no_meeting]}
            meeting_url: {type: string}
        reminders:
          type: array
          items:
            type: object
            properties:
              minutes: {type: integer, minimum: -20160, maximum: 20160}
          description: Minutes before the start, or after it if negative.
        recurrence:
          type: string
          description: An RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=MO.
          maxLength: 2000
        color: {type: integer, description: An RGB value as a 32-bit integer.}
    Event:
      allOf: [{$ref: '#/components/schemas/EventFields'}]
      properties:
        event_id: {type: string}
        status: {type: string, enum: [tentative, confirmed, cancelled]}
        organizer_calendar_id: {type: string}
        event_organizer:
          type: object
          properties:
            user_id: {type: string}
            display_name: {type: string}
        recurring_event_id: {type: string}
        is_exception: {type: boolean}
        app_link: {type: string}
        self_rsvp_status: {type: string}
        attendees: {type: array, items: {$ref: '#/components/schemas/Attendee'}}
      example:
        event_id: '7d1e5c3a-92b4-4f68-a0c7-3e8b6d2f1a45_0'
        summary: Design review
        start_time: {timestamp: '1803880800', timezone: Asia/Shanghai}
        end_time: {timestamp: '1803884400', timezone: Asia/Shanghai}
        status: confirmed
        free_busy_status: busy
        location: {name: Room 4A}
        event_organizer: {user_id: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62, display_name: Li Na}
    Attendee:
      type: object
      properties:
        type:
          type: string
          description: Which of the next four fields names the attendee.
          enum: [user, chat, resource, third_party]
        user_id: {type: string}
        chat_id: {type: string}
        room_id: {type: string}
        third_party_email: {type: string}
        is_optional: {type: boolean}
        attendee_id: {type: string, readOnly: true}
        display_name: {type: string, readOnly: true}
        rsvp_status: {type: string, readOnly: true}
        is_organizer: {type: boolean, readOnly: true}
      example: {type: user, user_id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
    AclFields:
      type: object
      required: [role, scope]
      properties:
        role:
          type: string
          description: What the person may do.
          enum: [free_busy_reader, reader, writer, owner]
          example: reader
        scope:
          type: object
          description: Whom the rule is for.
          required: [type]
          properties:
            type: {type: string, enum: [user]}
            user_id: {type: string}
          example: {type: user, user_id: ou_8b3e6d2f4a1c47e9b5d0c3a7f6e21b94}
    Acl:
      allOf: [{$ref: '#/components/schemas/AclFields'}]
      properties:
        acl_id: {type: string, example: user_7012345678901234567}
    Busy:
      type: object
      properties:
        start_time: {type: string, example: '2027-03-01T14:00:00+08:00'}
        end_time: {type: string, example: '2027-03-01T15:00:00+08:00'}
        rsvp_status: {type: string, example: accept}
  responses:
    Calendar:
      description: The calendar.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  calendar: {$ref: '#/components/schemas/Calendar'}
    Event:
      description: The event.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                properties:
                  event: {$ref: '#/components/schemas/Event'}
    Events:
      description: A page of events.
      content:
        application/json:
          schema:
            allOf: [{$ref: api.yaml#/components/schemas/Reply}]
            properties:
              data:
                allOf: [{$ref: api.yaml#/components/schemas/Page}]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Event'}}
