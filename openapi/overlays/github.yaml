overlay: 1.1.0
info: {title: GitHub for ocli, version: "1"}
x-ocli-match:
  titles: [GitHub v3 REST API, GitHub's official OpenAPI spec*]
  servers: [api.github.com]
actions:
  - target: $
    update:
      # The empty requirement: public data can be read with no token.
      security: [{token: []}, {oauth: []}, {}]
      components:
        securitySchemes:
          token: {type: http, scheme: bearer}
          oauth:
            type: oauth2
            x-ocli-client-auth: body
            x-ocli-login-scopes: [repo, "read:org"]
            flows:
              deviceAuthorization:
                deviceAuthorizationUrl: "{auth_origin}/login/device/code"
                tokenUrl: "{auth_origin}/login/oauth/access_token"
                scopes: {}
              authorizationCode:
                authorizationUrl: "{auth_origin}/login/oauth/authorize"
                tokenUrl: "{auth_origin}/login/oauth/access_token"
                scopes: {}
      x-ocli-requests: [{headers: {X-GitHub-Api-Version: "2022-11-28"}}]
      # Lists page by number, cursor or id, but all take per_page and all send a Link.
      x-ocli-paging: {style: link, param: per_page}
      x-ocli-errors:
        code: errors[].code
        message: ["errors[].message", message]
        scopes-header: X-Accepted-OAuth-Scopes
        request-id: X-GitHub-Request-Id
        default-wait: 60 # what GitHub asks for after a secondary limit
        codes:
          already_exists: [already_exists]
        messages:
          already_exists: [already exists]
          rate_limited: [rate limit exceeded, secondary rate limit] # often sent as 403

  - target: $.servers[?@.url == 'https://api.github.com']
    update: {x-ocli-auth-origin: "https://github.com"}
  - description: Enterprise Server's description defaults to plain http, and to a host called HOSTNAME.
    target: $.servers[*].variables.protocol
    update: {default: https}
  - target: $.servers[*].variables.hostname.default
    remove: true

  - description: These replies hold more than one list.
    target: $.paths['/search/issues'].get
    update:
      x-ocli-paging: {style: link, items: items}
  - target: $.paths['/repos/{owner}/{repo}/commits/{ref}'].get
    update:
      x-ocli-paging: {style: link, items: files}
  - target: >-
      $.paths['/repos/{owner}/{repo}/compare/{basehead}',
      '/repos/{owner}/{repo}/compare/{base}...{head}'].get
    update:
      x-ocli-paging: {style: link, items: commits}

  - target: >-
      $.paths['/markdown', '/markdown/raw', '/applications/{client_id}/token',
      '/repos/{owner}/{repo}/releases/generate-notes',
      '/orgs/{org}/attestations/bulk-list', '/users/{username}/attestations/bulk-list'].post
    update: {x-ocli-risk: read}
  - description: Giving a repository away, and revoking tokens under the name of an update.
    target: >-
      $.paths['/repos/{owner}/{repo}/transfer',
      '/orgs/{org}/personal-access-tokens', '/orgs/{org}/personal-access-tokens/{pat_id}'].post
    update: {x-ocli-risk: destructive}
  - target: $.paths['/applications/{client_id}/token'].patch
    update: {x-ocli-risk: destructive}
  - target: $.paths['/orgs/{org}/outside_collaborators/{username}'].put
    update: {x-ocli-risk: destructive}

  - description: A fork can be read at once, and its commits only when they have been copied.
    target: $.paths['/repos/{owner}/{repo}/forks'].post
    update:
      x-ocli-wait:
        operation: GET /repos/{owner}/{repo}/commits
        params: {owner: $response.body#/owner/login, repo: $response.body#/name, per_page: "1"}
        until: exists
        prints-reply: true
  - target: $.paths['/repos/{owner}/{repo}/actions/runs/{run_id}'].get
    update:
      x-ocli-wait:
        until: .status == "completed"
        fail: .status == "completed" and (.conclusion | IN("success", "neutral", "skipped") | not)
        reason: conclusion
  - description: A dispatch names its run only when it is asked to.
    target: $.paths['/repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches'].post
    update:
      x-ocli-wait:
        body: {return_run_details: true}
        operation: GET /repos/{owner}/{repo}/actions/runs/{run_id}
        params: {run_id: $response.body#/workflow_run_id}
  - target: >-
      $.paths['/repos/{owner}/{repo}/actions/runs/{run_id}/rerun',
      '/repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs'].post
    update:
      x-ocli-wait: {operation: "GET /repos/{owner}/{repo}/actions/runs/{run_id}"}
  - target: >-
      $.paths['/repos/{owner}/{repo}/actions/runs/{run_id}/cancel',
      '/repos/{owner}/{repo}/actions/runs/{run_id}/force-cancel'].post
    update:
      x-ocli-wait: {operation: "GET /repos/{owner}/{repo}/actions/runs/{run_id}", until: '.status == "completed"'}

  - target: $.paths['/user/repos', '/users/{username}/repos', '/orgs/{org}/repos', '/search/repositories'].get
    update:
      x-ocli-columns: [full_name, visibility, language, stargazers_count, pushed_at]
  - target: $.paths['/repos/{owner}/{repo}/issues', '/issues', '/search/issues'].get
    update:
      x-ocli-columns: [number, state, title, user.login, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/pulls'].get
    update:
      x-ocli-columns: [number, state, title, user.login, head.ref, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/commits'].get
    update:
      x-ocli-columns: [sha, commit.author.name, commit.author.date, commit.message]
  - target: $.paths['/repos/{owner}/{repo}/releases'].get
    update:
      x-ocli-columns: [id, tag_name, name, draft, prerelease, published_at]
  - target: $.paths['/repos/{owner}/{repo}/actions/runs'].get
    update:
      x-ocli-columns: [id, name, head_branch, status, conclusion, created_at]
  - target: $.paths['/repos/{owner}/{repo}/issues/{issue_number}', '/repos/{owner}/{repo}/pulls/{pull_number}'].patch
    description: The state is a field, so no command is called close.
    update: {x-ocli-keywords: [close, reopen, rename]}
