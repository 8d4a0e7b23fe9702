overlay: 1.1.0
info: {title: Gitea for ocli, version: "1"}
x-ocli-match:
  titles: [Gitea API*]
actions:
  - description: It takes this word as well as `token`, for every kind of token.
    target: $.securityDefinitions.AuthorizationHeaderToken
    update: {x-ocli-prefix: Bearer}
  - description: The list offers Sudo, a one-time password and tokens in the URL as ways to log in.
    target: $.security
    remove: true
  - target: $
    update:
      # The empty requirement: public data can be read with no token.
      security: [{AuthorizationHeaderToken: []}, {BasicAuth: []}, {oauth: []}, {}]
      components:
        securitySchemes:
          oauth:
            type: oauth2
            x-ocli-client-auth: body
            flows:
              authorizationCode:
                authorizationUrl: "{auth_origin}/login/oauth/authorize"
                tokenUrl: "{auth_origin}/login/oauth/access_token"
                scopes: {}
      x-ocli-errors:
        message: message
        messages:
          # Sent as 400, 403, 409, 422 or 500. The second is its answer to a second release of one tag.
          already_exists: [already exist, Release is has no Tag]

  - description: Its pages are filtered after they are cut, so an empty one is no end. With no page it gives all.
    target: $.paths['/repos/{owner}/{repo}/issues/{index}/timeline'].get
    update:
      x-ocli-paging: false
  - description: These send no Link and no total, so only a full page shows that there may be more.
    target: >-
      $.paths['/repos/{owner}/{repo}/issues/{index}/dependencies',
      '/repos/{owner}/{repo}/issues/{index}/blocks'].get.parameters[?@.name == 'limit']
    update: {default: 30}
  - description: The server does not apply this default.
    target: $.paths['/repos/{owner}/{repo}/pulls'].get.parameters[?@.name == 'state']
    update: {default: all}

  - description: With no status yet, the list is null and the repository's own lists are the only ones.
    target: $.paths['/repos/{owner}/{repo}/commits/{ref}/status'].get
    update:
      x-ocli-paging: {style: page, param: page, items: statuses}

  - description: A body that is called optional is refused when it is absent, so at least {} must go.
    target: $.paths.*.*.parameters[?@.in == 'body']
    update: {required: true}
  - description: Given a name for an id, or an id for a name, it finds no label and replaces them all with none.
    target: $.definitions.IssueLabelsOption.properties.labels
    update:
      description: Names, or ids as JSON, such as '[3,4]'; a name of only digits needs --no-validate
      anyOf:
        - {items: {type: integer}}
        - {items: {type: string, pattern: '[^0-9]'}}
  - description: Any other word, such as APPROVE, leaves a pending review and no error.
    target: $.definitions.ReviewStateType
    update:
      enum: [APPROVED, REQUEST_CHANGES, COMMENT, PENDING, REQUEST_REVIEW]
  - target: $.definitions['EditIssueOption', 'EditPullRequestOption'].properties.state
    update:
      enum: [closed, open]
  - description: An edit with no title renames the page to "unnamed".
    target: $.definitions.CreateWikiPageOptions
    update:
      required: [title]
      properties:
        title: {description: The title. Repeat the present one to keep it}
  - target: $.paths['/orgs/{org}'].patch
    update: {summary: Edit an organization; the text fields that are left out are cleared}
  - target: $.definitions['CreateFileOptions', 'UpdateFileOptions'].properties.content
    update: {description: 'In Base64; for plain text use repos +put-file', example: aGVsbG8K}

  - target: $.paths['/markdown', '/markdown/raw', '/markup', '/repos/{owner}/{repo}/file-contents'].post
    update: {x-ocli-risk: read}
  - description: Giving a repository away, and the maintenance tasks, several of which delete.
    target: $.paths['/repos/{owner}/{repo}/transfer', '/admin/cron/{task}'].post
    update: {x-ocli-risk: destructive}

  - target: $.paths['/user/repos', '/users/{username}/repos', '/orgs/{org}/repos', '/repos/search'].get
    update:
      x-ocli-columns: [full_name, private, language, stars_count, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/issues'].get
    update:
      x-ocli-columns: [number, state, title, user.login, updated_at]
  - target: $.paths['/repos/issues/search'].get
    update:
      x-ocli-columns: [repository.full_name, number, state, title, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/pulls'].get
    update:
      x-ocli-columns: [number, state, title, user.login, head.ref, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/releases'].get
    update:
      x-ocli-columns: [id, tag_name, name, draft, prerelease, published_at]

  - target: $.paths['/notifications', '/repos/{owner}/{repo}/notifications'].get
    update:
      x-ocli-columns: [id, repository.full_name, subject.type, subject.title, unread, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/commits', '/repos/{owner}/{repo}/pulls/{index}/commits'].get
    update:
      x-ocli-columns: [sha, commit.message, commit.author.name, created]
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/files'].get
    update:
      x-ocli-columns: [filename, status, additions, deletions]
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/reviews'].get
    update:
      x-ocli-columns: [id, user.login, state, body, submitted_at]
  - target: $.paths['/repos/{owner}/{repo}/issues/{index}/comments', '/repos/{owner}/{repo}/issues/comments'].get
    update:
      x-ocli-columns: [id, user.login, body, updated_at]
  - target: $.paths['/repos/{owner}/{repo}/hooks', '/orgs/{org}/hooks'].get
    update:
      x-ocli-columns: [id, type, config.url, active, events]

  - description: Where the name that follows from the path would mislead.
    target: $.paths['/notifications'].put
    update: {x-ocli-name: notifications.mark-read}
  - target: $.paths['/notifications/threads/{id}'].patch
    update: {x-ocli-name: notifications.threads.mark-read}
  - target: $.paths['/repos/{owner}/{repo}/notifications'].put
    update: {x-ocli-name: repos.notifications.mark-read}
  - target: $.paths['/repos/{owner}/{repo}/issues/{index}/comments'].get
    update: {x-ocli-name: repos.issues.comments.list}
  - target: $.paths['/repos/{owner}/{repo}/issues/comments'].get
    update: {x-ocli-name: repos.issues.comments.list-for-repo}
  - target: $.paths['/repos/{owner}/{repo}/contents/{filepath}'].post
    update: {x-ocli-name: repos.contents.create}
  - target: $.paths['/repos/{owner}/{repo}/contents'].post
    update: {x-ocli-name: repos.contents.change-files}
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/merge'].post
    update: {x-ocli-name: repos.pulls.merge}
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/merge'].get
    update: {x-ocli-name: repos.pulls.check-merged}
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/merge'].delete
    update: {x-ocli-name: repos.pulls.cancel-auto-merge}
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/update'].post
    update: {x-ocli-name: repos.pulls.update-branch}
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/reviews/{id}/dismissals'].post
    update: {x-ocli-name: repos.pulls.reviews.dismiss}
  - target: $.paths['/repos/{owner}/{repo}/pulls/{index}/reviews/{id}/undismissals'].post
    update: {x-ocli-name: repos.pulls.reviews.undismiss}
  - target: $.paths['/admin/cron/{task}'].post
    update: {x-ocli-name: admin.cron.run}
  - target: $.paths['/repos/{owner}/{repo}/issues/{index}', '/repos/{owner}/{repo}/pulls/{index}'].patch
    description: The state is a field, so no command is called close.
    update: {x-ocli-keywords: [close, reopen, assign, rename]}
  - target: $.paths['/repos/{owner}/{repo}'].patch
    update: {x-ocli-keywords: [make private, public, default branch, archive, rename]}
  - target: $.paths['/repos/{owner}/{repo}/archive/{archive}'].get
    update: {x-ocli-keywords: [download, tarball, zip]}
  - target: $.paths['/repos/{owner}/{repo}/issues/{index}/deadline'].post
    update: {x-ocli-keywords: [set due date]}
  - target: $.paths['/user'].get
    update: {x-ocli-keywords: [whoami, who am i, me]}
