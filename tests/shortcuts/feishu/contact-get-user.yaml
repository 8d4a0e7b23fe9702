- name: no id means the caller
  run: contact +get-user
  exchanges:
    - request: {method: GET, path: /open-apis/authen/v1/user_info}
      reply: {body: {code: 0, data: {open_id: ou_me, name: Li Na}}}
  result: {user: {open_id: ou_me, name: Li Na}}

- name: a user reads a colleague's name
  run: contact +get-user --user-id on_a --user-id-type union_id
  exchanges:
    - request:
        method: POST
        path: &names /open-apis/contact/v3/users/basic_batch
        query: {user_id_type: union_id}
        body: {user_ids: [on_a]}
      reply: {body: {code: 0, data: {users: [{user_id: on_a, name: Wei}]}}}
  result: {user: {user_id: on_a, name: Wei}}

- name: an unknown id is not found
  run: contact +get-user --user-id ou_a
  exchanges:
    - {request: {method: POST, path: *names}, reply: {body: {code: 0, data: {users: []}}}}
  exit: 3

- name: the bot reads the full profile
  run: contact +get-user --user-id ou_a --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges:
    - request: {method: POST, path: /open-apis/auth/v3/tenant_access_token/internal, body: {app_id: cli_a, app_secret: secret}}
      reply: {body: {code: 0, tenant_access_token: t-bot, expire: 7200}}
    - request: {method: GET, path: /open-apis/contact/v3/users/ou_a, query: {user_id_type: open_id}}
      reply: {body: {code: 0, data: {user: {open_id: ou_a, job_title: Designer}}}}
  result: {user: {open_id: ou_a, job_title: Designer}}

- name: the bot must name a person
  run: contact +get-user --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges: []
  exit: 2
  error: --user-id
