- name: people come with one avatar each
  run: contact +search-user --query 张伟
  exchanges:
    - request: {method: GET, path: &search /open-apis/search/v1/user, query: {query: 张伟, page_size: '20'}}
      reply:
        body:
          code: 0
          data:
            users: [{open_id: ou_a, name: 张伟, avatar: {avatar_72: small, avatar_origin: full}}, {open_id: ou_b, name: 张伟明}]
            has_more: true
            page_token: p2
  result:
    users: [{open_id: ou_a, name: 张伟, avatar: {avatar_origin: full}}, {open_id: ou_b, name: 张伟明}]
    has_more: true
    page_token: p2
  error: more_pages

- name: a later page may be empty
  run: contact +search-user --query Wei --page-size 200 --page-token p2
  exchanges:
    - request: {method: GET, path: *search, query: {query: Wei, page_size: '200', page_token: p2}}
      reply: {body: {code: 0, data: {has_more: false}}}
  result: {users: [], has_more: false, page_token: null}

- name: the bot is refused
  run: contact +search-user --query Wei --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges: []
  exit: 4

- name: with --page-all the pages' people are joined
  run: contact +search-user --query Wei --page-all
  exchanges:
    - request: {method: GET, path: /open-apis/search/v1/user, query: {query: Wei, page_size: "20"}}
      reply: {body: {code: 0, data: {users: [{name: Li Wei}], has_more: true, page_token: p2}}}
    - request: {method: GET, path: /open-apis/search/v1/user, query: {query: Wei, page_size: "20", page_token: p2}}
      reply: {body: {code: 0, data: {users: [{name: Zhang Wei}], has_more: false}}}
  result: [{name: Li Wei}, {name: Zhang Wei}]

- name: a failure on a later page keeps what came and says how to go on
  run: contact +search-user --query Wei --page-all --retries 0
  exchanges:
    - request: {method: GET, path: /open-apis/search/v1/user}
      reply: {body: {code: 0, data: {users: [{name: Li Wei}], has_more: true, page_token: p2}}}
    - request: {method: GET, path: /open-apis/search/v1/user}
      reply: {status: 502, text: bad gateway}
  exit: 8
  result: [{name: Li Wei}]
  error: --page-token p2
