overlay: 1.1.0
info: {title: Slack for ocli, version: "1"}
x-ocli-match:
  titles: [Slack Web API]
actions:
  - target: $
    update:
      x-ocli-paging: {param: cursor, next: response_metadata.next_cursor}
      x-ocli-requests:
        - {paths: [/chat.post*, /chat.update, /chat.scheduleMessage, /chat.unfurl], content-type: application/json}
      x-ocli-errors:
        failed-when: {path: ok, is: false}
        code: error
        message: error
        scopes: needed
        request-id: X-Slack-Req-Id
        codes:
          unauthenticated: [not_authed, invalid_auth, token_expired, token_revoked, account_inactive]
          permission_denied:
            [missing_scope, no_permission, permission_denied, access_denied, not_allowed_token_type,
             not_in_channel, not_an_admin, not_authorized, restricted_action, ekm_access_denied,
             cant_delete_message, cant_update_message]
          not_found: [unknown_method, file_deleted]
          already_exists: [name_taken, already_in_channel, already_pinned, already_reacted, already_starred]
          conflict: [already_archived, is_archived, not_archived]
          invalid_input: [no_text, msg_too_long, no_item_specified, bad_timestamp, time_in_past, time_too_far]
          rate_limited: [ratelimited, rate_limited]
          unavailable: [internal_error, fatal_error, service_unavailable]
        messages:
          not_found: [not_found]
          invalid_input: [invalid_]

  - description: New apps can log in only by the second version of OAuth.
    target: $.securityDefinitions.slackAuth
    update:
      authorizationUrl: https://slack.com/oauth/v2/authorize
      tokenUrl: https://slack.com/api/oauth.v2.access

  - description: Slack has retired this upload for one in three steps, which its description lacks.
    target: $.paths['/files.upload'].post
    update: {deprecated: true, x-ocli-hidden: true}
  - target: $.paths
    update:
      /files.getUploadURLExternal:
        post:
          operationId: files_getUploadURLExternal
          summary: Get the URL to which a file's bytes are to be sent
          x-ocli-risk: write
          consumes: [application/x-www-form-urlencoded]
          security: [{slackAuth: ["files:write"]}]
          parameters:
            - {name: filename, in: formData, type: string, required: true}
            - {name: length, in: formData, type: integer, required: true}
          responses:
            "200":
              description: Where to send it
              examples: {application/json: {ok: true, upload_url: "https://files.slack.com/upload/v1/abc", file_id: F01}}
      /upload/v1:
        post:
          summary: Send a file's bytes to the URL that was given for them
          x-ocli-name: files.send-bytes
          x-ocli-hidden: true
          consumes: [application/octet-stream]
          security: []
          parameters: [{name: bytes, in: body, schema: {type: string, format: binary}}]
          responses: {"200": {description: Received}}
      /files.completeUploadExternal:
        post:
          operationId: files_completeUploadExternal
          summary: Finish an upload, and share it
          consumes: [application/json]
          security: [{slackAuth: ["files:write"]}]
          parameters:
            - name: body
              in: body
              required: true
              schema:
                type: object
                required: [files]
                properties:
                  files: {type: array, items: {type: object, properties: {id: {type: string}, title: {type: string}}}}
                  channel_id: {type: string}
                  thread_ts: {type: string}
                  initial_comment: {type: string}
          responses:
            "200": {description: The files, examples: {application/json: {ok: true, files: [{id: F01, title: Report}]}}}

  - description: Every method takes the token as a bearer header, and newer apps may not put it in the URL.
    target: $.paths.*.*.parameters[?@.name == 'token']
    remove: true
  - description: The description says "no scope needed" with a scope called none.
    target: $.paths.*.*.security[*].slackAuth[?@ == 'none']
    remove: true
  - description: Its only numbers are timestamps, which name messages and must stay text.
    target: $.paths.*.*.parameters[?@.type == 'number']
    update: {type: string}
  - description: Uploads are described as text in a plain form.
    target: $.paths['/files.upload', '/users.setPhoto'].post.parameters[?@.name == 'file' || @.name == 'image']
    update: {type: file}
  - target: $.paths['/files.upload', '/users.setPhoto'].post.consumes[0]
    update: multipart/form-data

  - target: $.paths['/search.messages'].get
    update:
      x-ocli-paging: {style: page, param: page, items: messages.matches, total: messages.total}
      x-ocli-columns: [ts, channel.name, username, text]
  - target: $.paths['/files.list', '/team.accessLogs', '/team.integrationLogs'].get
    update:
      x-ocli-paging: {style: page, param: page, total: paging.total}

  - description: Writes that are described as GET.
    target: >-
      $.paths['/dialog.open', '/views.open', '/views.publish', '/views.push', '/views.update',
      '/workflows.stepCompleted', '/workflows.stepFailed', '/workflows.updateStep', '/files.remote.share',
      '/apps.permissions.request', '/apps.permissions.users.request',
      '/oauth.access', '/oauth.token', '/oauth.v2.access']
    update: {x-ocli-risk: write}
  - target: >-
      $.paths['/apps.uninstall', '/conversations.kick', '/admin.conversations.disconnectShared',
      '/admin.users.session.invalidate', '/admin.users.session.reset']
    update: {x-ocli-risk: destructive}

  - target: $.paths['/conversations.list', '/users.conversations'].get
    update:
      x-ocli-columns: [id, name, is_private, num_members, topic.value]
  - target: $.paths['/conversations.history', '/conversations.replies'].get
    update:
      x-ocli-columns: [ts, user, text]
  - target: $.paths['/users.list'].get
    update:
      x-ocli-columns: [id, name, real_name, is_bot, deleted]
