about: Input that could mean two things is refused, and nothing that the caller did not give is written.
apis:
  t:
    paths:
      /repos/{owner}: {get: {}}
      /tickets:
        get:
          parameters:
            - {name: owner, in: query}
            - {name: labels, in: query, schema: &texts {type: array, items: {type: string}}}
            - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        post:
          requestBody:
            content:
              application/json:
                schema:
                  properties:
                    owner: {type: string}
                    labels: *texts
                    photo: {type: string, format: uri}
                    request_id: {type: string, description: A unique id that makes a retry idempotent}
                    client_token: {type: string, description: The unique token of the client. Retry with a new one}
                    limits: {properties: {enabled: {type: boolean}}}
      /tickets/{id}:
        patch: {requestBody: {content: {application/json: {schema: {properties: {owner: {}, title: {}}}}}}}
        put:
          requestBody:
            content:
              application/json:
                schema:
                  properties:
                    due:
                      type: string
                      description: The moment at which the ticket counts as overdue for every report. For example, 2027-W09.
      /modes: {get: {parameters: [{name: mode, in: query, required: true, schema: {default: fast}}]}}
      /secret/destroy/{path}: {post: {}}
      /jobs/{id}/bulk-remove/run: {post: {}}
      /kv/range: {post: {operationId: KV_DeleteRange}}
      /wipes: {post: {summary: Permanently deletes the account}}
      /purge-jobs: {get: {}}
      /undelete/{path}: {post: {}}
cases:
  - {name: a default is set, run: config set t.default.owner me}
  - {name: it fills a path, run: repos get, exchanges: [{request: GET /repos/me}]}
  - {name: and no filter, run: tickets list, exchanges: [{request: GET /tickets}]}
  - {name: and no field of a body, run: tickets update --id 7 --title x, exchanges: [{request: 'PATCH /tickets/7 {"title":"x"}'}]}
  - {name: nor is it shown there, run: tickets list --help, never: your default}

  - {name: a comma offers both readings, run: "tickets create --labels 'bug, good first issue'", exit: 2,
     error: ['[\"bug\",\"good first issue\"]', '[\"bug, good first issue\"]']}
  - {name: in a query too, run: "tickets list --labels a,b", exit: 2, error: ambiguous}
  - {name: and over MCP, mcp: {command: tickets.list, params: {labels: "a,b"}}, exit: 1, error: ambiguous}
  - {name: unless commas are how it is sent, run: "tickets list --ids 1,2", exchanges: [{request: "GET /tickets?ids=1,2"}]}
  - {name: or the flag is repeated, run: "tickets create --labels a,b --labels c",
     exchanges: [{request: 'POST /tickets {"labels":["a,b","c"]}'}]}

  - {name: a null takes no default, run: "modes list --params '{\"mode\":null}'", exit: 2, error: --mode is required}
  - {name: and is left out without validation, run: "modes list --params '{\"mode\":null}' --no-validate",
     exchanges: [{request: GET /modes}]}

  - {name: a table is no JSON, run: api POST /x --data @x.csv, files: {x.csv: 'a: "b",c'}, exit: 2, error: a table}
  - {name: nor is text with a quote, run: api POST /x --data @x, files: {x: 'say "hi"'}, exit: 2, error: plain text}
  - {name: a comment is named, run: api POST /x --data @x.json, files: {x.json: "// a: b\n"}, exit: 2, error: comment}

  - name: a file for a field that also takes an address
    run: tickets create --from-file photo=p.png --from-file owner=o.txt --content-type multipart/form-data
    files: {p.png: pixels, o.txt: ann}
    exchanges: [{request: {method: POST, path: /tickets, contains: ['name="photo"; filename="p.png"', "name=\"owner\"\r\n\r\nann"]}}]

  - {name: no description makes a field a key, run: tickets create --owner a, exit: 8,
     exchanges: [{request: 'POST /tickets {"owner":"a"}', reply: {status: 503}}]}

  - {name: a destructive word before a parameter, run: secret destroy --path a, exit: 7, error: --yes}
  - {name: in the middle of a path, run: api POST /jobs/1/bulk-remove/run, exit: 7}
  - {name: of an undescribed one, run: api POST /v2/revokeall/7, exit: 7}
  - {name: within an id, run: run KV_DeleteRange, exit: 7}
  - {name: at the start of a summary, run: api POST /wipes, exit: 7}
  - {name: a read about deletions is a read, run: purge-jobs list, exchanges: [{request: GET /purge-jobs}]}
  - {name: and undoing one is a write, run: api POST /undelete/a, exchanges: [{request: POST /undelete/a}]}

  - {name: a command's own flag is suggested first, run: feishu calendar +agenda --date tomorrow, exit: 2,
     error: '"suggestion":"ocli feishu calendar +agenda --start tomorrow"', never: --data}
  - {name: a correction that does not bind is not offered, run: tickets list --idz many, exit: 2,
     error: '"suggestion":"ocli tickets list --help"'}
  - {name: two slips are corrected at once, run: tickets updte 7, exit: 2, error: '"suggestion":"ocli tickets update --id 7"'}
  - {name: help says that a PUT replaces and keeps an example, run: tickets replace --help, says: [A PUT replaces, e.g. 2027-W09]}
  - {name: a 404 shows its URL, run: repos get, exit: 3, error: "/repos/me", says: "http://127.0.0.1",
     exchanges: [{request: GET /repos/me, reply: {status: 404}}]}
