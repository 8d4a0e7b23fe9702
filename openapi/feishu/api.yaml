# What the Feishu documents share. Each other file here holds one domain's operations and takes its
# servers, credentials, paging and error rules from this one, which must sort first.
openapi: 3.0.3
info:
  title: Feishu
  version: '1'
  description: >-
    An unofficial description of the everyday parts of the Feishu (Lark) Open Platform. It follows
    the public documentation and has not been run against the live service.
servers:
  - url: https://open.feishu.cn
    description: Feishu
    x-ocli-auth-origin: https://accounts.feishu.cn
  - url: https://open.larksuite.com
    description: Lark
    x-ocli-auth-origin: https://accounts.larksuite.com
security: [{user: []}, {bot: []}]

x-ocli-login-required: true

# The cursor goes in the query, even on a POST.
x-ocli-paging: {param: page_token, items: data.items, next: data.page_token, more: data.has_more}

# The HTTP status says little: a failure may come as 200, and a rate limit or a dead token as 400.
# Feishu calls a document's id its token.
x-ocli-public-names:
  [token, app_token, client_token, doc_token, "*file_token", "*folder_token", link_token, "*node_token", obj_token,
   "*parent_token", spreadsheet_token, wiki_token]
x-ocli-errors:
  failed-when: {path: code, not: 0}
  code: code
  message: [msg, error_description]
  scopes: ['error.permission_violations[].subject', 'error.permission_violations[].scope']
  request-id: X-Tt-Logid
  retry-after: x-ogw-ratelimit-reset
  codes:
    unauthenticated: [
      99991661, 99991671, 99991663, 99991668, 99991677, # token absent, malformed, invalid or expired
      10015, 99991543,                                  # wrong app secret
      20026, 20037, 20064, 20073]                       # refresh token no longer usable
    permission_denied: [
      99991672, 99991676, 99991679,                     # scope missing on the app, token or grant
      10014, 99991662, 99991673,                        # app disabled
      191002, 193002, 194001, 194002, 194003,           # calendar
      230002, 230006, 230013, 230027, 230035,           # im
      41050,                                            # contact
      1770032,                                          # docs
      1470403, 1470432,                                 # task
      1254302, 1254304,                                 # bitable
      1310213,                                          # sheets
      1061004, 1063002, 1063004, 1069902]               # drive
    not_found: [
      191000, 191003, 192000, 193001, 193003, 194000,   # calendar
      230110,                                           # im
      1770002, 1770003, 1770038,                        # docs
      1470404, 1470602,                                 # task
      1254040, 1254041, 1254042, 1254043, 1254044,      # bitable
      1310214, 1310215,                                 # sheets
      1061003, 1061007, 1061041, 1061044, 1063005]      # drive
    invalid_input: [
      99992402, 10003,
      190002, 193103, 193104,                           # calendar
      230001, 230025,                                   # im
      1770001,                                          # docs
      1470400,                                          # task
      1254045,                                          # bitable
      1310202,                                          # sheets
      1061002]                                          # drive
    already_exists: [1254013, 1254014]                  # a bitable table's or field's name is taken
    conflict: [1255006, 1470422]                        # an idempotency key is in use
    rate_limited: [
      99991400,
      190004, 190005, 190010,                           # calendar
      230020,                                           # im
      1254290,                                          # bitable
      1310217,                                          # sheets
      1061045, 1063006]                                 # drive
    unavailable: [20050, 20072, 1254607]
    failed: [99991403]                                  # the month's quota is spent: waiting is no use

paths: {}

components:
  securitySchemes:
    user:
      type: oauth2
      description: A person's access token. Each scope must be enabled on the app and granted by them.
      x-ocli-client-auth: body
      x-ocli-login-scopes: [offline_access]
      flows:
        authorizationCode:
          authorizationUrl: '{auth_origin}/open-apis/authen/v1/authorize'
          tokenUrl: /open-apis/authen/v2/oauth/token
          refreshUrl: /open-apis/authen/v2/oauth/token
          scopes: {offline_access: Stay logged in}
        deviceAuthorization:
          deviceAuthorizationUrl: '{auth_origin}/oauth/v1/device_authorization'
          tokenUrl: /open-apis/authen/v2/oauth/token
          refreshUrl: /open-apis/authen/v2/oauth/token
          scopes: {offline_access: Stay logged in}
          x-ocli-client-auth: basic
    bot:
      type: http
      scheme: bearer
      description: The app's tenant access token. Its scopes are those enabled in the developer console.
      x-ocli-exchange:
        url: /open-apis/auth/v3/tenant_access_token/internal
        body: {app_id: '{client_id}', app_secret: '{client_secret}'}
        token: tenant_access_token
        expires-in: expire

  parameters:
    UserIdType:
      name: user_id_type
      in: query
      description: The kind of user id in the request and the reply.
      schema: {type: string, enum: [open_id, union_id, user_id], default: open_id}
    PageToken:
      name: page_token
      in: query
      description: Where to go on from, as the previous page gave it.
      schema: {type: string}
    PageSize:
      name: page_size
      in: query
      description: Items in a page.
      schema: {type: integer, minimum: 1}

  schemas:
    Reply:
      type: object
      required: [code]
      properties:
        code: {type: integer, description: Zero on success., example: 0}
        msg: {type: string, example: success}
    Page:
      type: object
      properties:
        has_more: {type: boolean, example: false}
        page_token: {type: string, example: ''}

  responses:
    Done:
      description: Success, with nothing to report.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Reply'}
          example: {code: 0, msg: success, data: {}}
    Bytes:
      description: The file's bytes.
      content:
        application/octet-stream:
          schema: {type: string, format: binary}
          example: Sample file content.
