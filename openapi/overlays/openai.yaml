overlay: 1.1.0
info: {title: OpenAI for ocli, version: "1"}
x-ocli-match:
  titles: [OpenAI API]
  servers: [api.openai.com]
actions:
  - target: $
    update:
      x-ocli-paging: {param: after, items: data, next: [next, last_id], more: has_more}
      x-ocli-requests: [{timeout: 600}] # a generation may take minutes
      x-ocli-errors:
        code: error.code
        message: error.message
        codes:
          failed: [insufficient_quota] # a 429 that no wait will cure

  - description: These replies name no cursor.
    target: $.paths['/fine_tuning/jobs', '/fine_tuning/jobs/{fine_tuning_job_id}/events'].get
    update:
      x-ocli-paging: {style: last-id, param: after, items: data, next: id, more: has_more}
  - description: In usage and cost reports, `page` is a cursor and not a number.
    target: $.paths.*[?@.tags[0] == 'Usage']
    update:
      x-ocli-paging: {param: page, items: data, next: next_page, more: has_more}
  - target: $.paths['/vector_stores/{vector_store_id}/search'].post
    update: {x-ocli-paging: false}

  - description: Beta endpoints refuse a call without this header, which only their samples mention.
    target: $.paths.*[?@.tags[0] == 'Assistants']
    update:
      parameters:
        - {name: OpenAI-Beta, in: header, required: true, schema: {type: string, default: assistants=v2}}
  - target: >-
      $.paths['/chatkit/sessions', '/chatkit/sessions/{session_id}/cancel', '/chatkit/threads',
      '/chatkit/threads/{thread_id}', '/chatkit/threads/{thread_id}/items']
    update:
      parameters:
        - {name: OpenAI-Beta, in: header, required: true, schema: {type: string, default: chatkit_beta=v1}}

  - description: Generation is billed for each attempt, so it stays a write and is never resent blindly.
    target: >-
      $.paths['/moderations', '/responses/input_tokens', '/responses/input_tokens?beta=true',
      '/vector_stores/{vector_store_id}/search', '/fine_tuning/alpha/graders/validate'].post
    update: {x-ocli-risk: read}
  - description: None of these can be taken back.
    target: >-
      $.paths['/organization/projects/{project_id}/archive', '/batches/{batch_id}/cancel',
      '/fine_tuning/jobs/{fine_tuning_job_id}/cancel'].post
    update: {x-ocli-risk: destructive}

  - description: A batch is "completed" even where some of its requests have failed.
    target: $.paths['/batches/{batch_id}'].get
    update:
      x-ocli-wait:
        until: .status == "completed"
        fail: (.status | IN("failed", "expired", "cancelled")) or .status == "completed" and .request_counts.failed > 0
        reason: ["errors.data[].message", request_counts]
  - target: $.paths['/batches'].post
    update:
      x-ocli-wait: {operation: "GET /batches/{batch_id}", params: {batch_id: $response.body#/id}}
  - target: $.paths['/fine_tuning/jobs/{fine_tuning_job_id}'].get
    update:
      x-ocli-wait: {until: '.status == "succeeded"', fail: '.status | IN("failed", "cancelled")', reason: error.message}
  - target: $.paths['/fine_tuning/jobs'].post
    update:
      x-ocli-wait:
        operation: GET /fine_tuning/jobs/{fine_tuning_job_id}
        params: {fine_tuning_job_id: $response.body#/id}
  - target: $.paths['/batches/{batch_id}/cancel', '/fine_tuning/jobs/{fine_tuning_job_id}/cancel'].post
    update:
      x-ocli-wait: {until: '.status == "cancelled"', fail: '.status | IN("completed", "succeeded", "failed", "expired")'}

  - target: $.paths['/models'].get
    update:
      x-ocli-columns: [id, owned_by, created]
  - target: $.paths['/files'].get
    update:
      x-ocli-columns: [id, filename, purpose, bytes, created_at]
  - target: $.paths['/batches'].get
    update:
      x-ocli-columns: [id, status, endpoint, request_counts.completed, request_counts.total]
  - target: $.paths['/fine_tuning/jobs'].get
    update:
      x-ocli-columns: [id, status, model, fine_tuned_model, created_at]

  - description: The names that OpenAI's own libraries use.
    target: $.paths['/images/generations'].post
    update: {x-ocli-name: images.generate}
  - target: $.paths['/images/edits'].post
    update: {x-ocli-name: images.edit}
  - target: $.paths['/threads/runs'].post
    update: {x-ocli-name: threads.create-and-run}
  - target: $.paths['/responses/input_tokens'].post
    update: {x-ocli-name: responses.input-tokens.count}
  - description: Beta twins of the Responses operations.
    target: >-
      $.paths['/responses?beta=true', '/responses/{response_id}?beta=true', '/responses/compact?beta=true',
      '/responses/{response_id}/cancel?beta=true', '/responses/{response_id}/input_items?beta=true',
      '/responses/input_tokens?beta=true']
    update: {x-ocli-hidden: true}
