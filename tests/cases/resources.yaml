about: Ensure and edit change what differs, and lose nothing else.
apis:
  t:
    components:
      schemas:
        Host:
          properties:
            id: {type: integer, readOnly: true}
            name: {type: string}
            email: {type: string}
            size: {type: integer}
            note: {type: string}
            settings: {type: object}
    paths:
      /hosts:
        get:
          parameters:
            - {name: page, in: query, schema: {type: integer, default: 1}}
            - {name: include_archived, in: query, schema: {type: boolean}}
        post: &takes {requestBody: {content: {application/json: {schema: &host {$ref: "#/components/schemas/Host"}}}}}
      /hosts/{id}:
        get: &gives {responses: {"200": {content: {application/json: {schema: *host}}}}}
        put: *takes
      /teams: {get: {}, post: *takes}
      /teams/{id}: {get: {}, patch: *takes}
      /users/{id}:
        get: {responses: {"200": {content: {application/json: {schema: {properties: {name: {}, owner: {}}}}}}}}
        put:
          requestBody:
            content: {application/json: {schema: {properties: {name: {type: string}, owner_id: {type: integer}, pin: {type: string}}}}}
      /buckets/{name}: {get: *gives, put: {<<: *takes, operationId: buckets_createOrUpdate}}
      /people/{id}:
        get: *gives
        patch: {requestBody: {content: {application/json: {schema: {properties: {person: {type: object, allOf: [*host]}}}}}}}
      /customers/{id}:
        get: {}
        post:
          operationId: updateCustomer
          requestBody:
            content: {application/x-www-form-urlencoded: {schema: {properties: {tags: {type: array}, metadata: {type: object}}}}}
      /mails: {post: *takes}
cases:
  - name: it looks through every page and past the default filter before it creates
    run: hosts +ensure --name web --size 2
    exchanges:
      - {request: "GET /hosts?include_archived=true", reply: {body: [{id: 1, name: db}], headers: {x-total-count: "2"}}}
      - {request: "GET /hosts?include_archived=true&page=2", reply: {body: [{id: 2, name: mail}], headers: {x-total-count: "2"}}}
      - {request: 'POST /hosts {"name":"web","size":2}', reply: {status: 201, body: {id: 3, name: web, size: 2}}}
    result:
      action: created
      changes: [{path: name, from: null, to: web}, {path: size, from: null, to: 2}]
      resource: {id: 3, name: web, size: 2}
  - name: a list that lags behind does not lead to a second create
    continues: true
    run: hosts +ensure --name web --size 2
    exchanges:
      - {request: {method: GET, path: /hosts}, reply: {body: []}}
      - {request: GET /hosts/3, reply: {body: {id: 3, name: web, size: 2}}}
    says: ['"action":"unchanged"']
  - name: a list that is not whole leads to none
    run: teams +ensure --name web
    exchanges: [{request: GET /teams, reply: {body: {items: [{id: 1, name: db}], has_more: true}}}]
    exit: 8
    error: nothing was written
  - name: a PUT keeps the other fields, known or not, and drops those that are the server's
    run: hosts +ensure --name web --size 3
    exchanges:
      - {request: {method: GET, path: /hosts}, reply: {body: [{id: 3, name: web, size: 2}]}}
      - {request: {method: GET, path: /hosts}, reply: {body: []}}
      - {request: GET /hosts/3, reply: {body: {id: 3, name: web, size: 2, note: old, email: null, rack: 7, created_at: x}, headers: {etag: '"a"'}}}
      - request: {method: PUT, path: /hosts/3, headers: {if-match: '"a"'}, body: {name: web, size: 3, note: old, rack: 7}}
        reply: {body: {id: 3, name: web, size: 3, note: old, email: null}}
    result: {action: updated, changes: [{path: size, from: 2, to: 3}], resource: "*"}
  - name: several are a conflict
    run: teams +ensure --name web
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, name: web}, {id: 2, name: web}]}}]
    exit: 5
    error: ids 1, 2
  - name: a namesake with another address is not overwritten
    run: teams +ensure --name Ann --email b@example.com
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, name: Ann, email: a@example.com}]}}]
    exit: 5
    error: [--match-on name, --match-on email]
  - name: unless the caller says by what to look
    run: teams +ensure --name Ann --email b@example.com --match-on name --dry-run --diff
    exchanges:
      - {request: GET /teams, reply: {body: [{id: 1, name: Ann, email: a@example.com}]}}
      - {request: GET /teams/1, reply: {body: {id: 1, name: Ann, email: a@example.com}}}
    exit: 10
    says: ['"changes":[{"path":"email","from":"a@example.com","to":"b@example.com"}]', '"method":"PATCH"']
  - name: a list that does not show the key cannot be searched
    run: teams +ensure --name web
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, label: web}]}}]
    exit: 2
  - {name: with no key there is no look, run: teams +ensure --size 2, exit: 2, error: --match-on}
  - name: what a PUT makes is looked for at its own path
    run: buckets +ensure --name logs --size 1
    exchanges:
      - {request: GET /buckets/logs, reply: {status: 404}}
      - {request: 'PUT /buckets/logs {"size":1}', reply: {status: 201}}
    says: ['"action":"created"']
  - name: a shallow PATCH gets the nested object whole, from within an envelope
    run: teams +edit --id 1 --settings.retries 3
    exchanges:
      - {request: GET /teams/1, reply: {body: {code: 0, data: {id: 1, name: a, settings: {retries: 1, colour: red}}}}}
      - {request: 'PATCH /teams/1 {"settings":{"retries":3,"colour":"red"}}', reply: {status: 204}}
      - {request: GET /teams/1, reply: {body: {code: 0, data: {id: 1, name: a, settings: {retries: 3, colour: red}}}}}
    result: {action: updated, changes: [{path: settings.retries, from: 1, to: 3}], resource: {id: 1, name: a, settings: "*"}}
  - name: a change in between is a conflict
    run: teams +edit --id 1 --edit-with '.size += 1'
    exchanges:
      - {request: GET /teams/1, reply: {body: {id: 1, size: 1}, headers: {etag: '"a"'}}}
      - {request: {method: PATCH, path: /teams/1, headers: {if-match: '"a"'}, body: {size: 2}}, reply: {status: 412}}
    exit: 5
    error: changed after it was read
  - name: a filter alone loses nothing in a PUT
    run: hosts +edit --id 1 --edit-with '.size += 1'
    exchanges:
      - {request: GET /hosts/1, reply: {body: {id: 1, name: a, size: 1}}}
      - {request: 'PUT /hosts/1 {"name":"a","size":2}', reply: {body: {id: 1, name: a, size: 2}}}
  - name: a keyed filter is applied once
    run: teams +edit --id 1 --edit-with '.size += 1' --idempotency-key k
    exchanges:
      - {request: GET /teams/1, reply: {body: {id: 1, size: 1}}}
      - {request: 'PATCH /teams/1 {"size":2}', reply: {body: {id: 1, size: 2}}}
  - {name: and then replayed, continues: true, run: "teams +edit --id 1 --edit-with '.size += 1' --idempotency-key k", error: replayed, says: ['"to":2']}
  - name: a change that the server ignores is told
    run: teams +edit --id 1 --size 2
    exchanges:
      - {request: GET /teams/1, reply: {body: {id: 1, size: 1}}}
      - {request: 'PATCH /teams/1 {"size":2}', reply: {body: {id: 1, size: 1}}}
    exit: 8
    error: still shows the old size
  - name: a mask is not written over a secret
    run: teams +edit --id 1 --settings.url new
    exchanges: [{request: GET /teams/1, reply: {body: {id: 1, settings: {url: old, secret: "********"}}}}]
    exit: 2
    error: settings.secret masked
  - name: a filter that builds a new object clears nothing
    run: "teams +edit --id 1 --edit-with '{size: 5}'"
    exchanges: [{request: GET /teams/1, reply: {body: {id: 1, name: a, note: b, size: 1}}}]
    exit: 2
    error: would clear name, note
  - name: a server may spell the name its own way
    run: teams +ensure --name 'Café One'
    exchanges:
      - {request: GET /teams, reply: {body: []}}
      - {request: {method: POST, path: /teams}, reply: {body: {id: 4, name: cafe-one}}}
  - name: and the resource is still known for the same
    continues: true
    run: teams +ensure --name 'Café One'
    exchanges:
      - {request: GET /teams, reply: {body: [{id: 4, name: cafe-one}]}}
      - {request: GET /teams/4, reply: {body: {id: 4, name: cafe-one}}}
    says: ['"action":"unchanged"']
  - name: a slug that another machine made is not doubled
    run: teams +ensure --name 'My Team'
    exchanges: [{request: GET /teams, reply: {body: [{id: 4, name: my-team}]}}]
    exit: 5
    error: To use that one
  - name: rows that differ only in case are one resource
    run: teams +ensure --each-row r.csv
    files: {r.csv: "email\nA@x.io\na@x.io\n"}
    exit: 2
  - name: padding does not change a key
    run: teams +ensure --each-row r.csv
    files: {r.csv: "email,size\nann@x.io ,1\n"}
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, email: ann@x.io, size: 1}]}}]
    says: [unchanged]
  - name: an exported row with a new name is not made again
    run: teams +ensure --each-row r.csv
    files: {r.csv: "id,name\n1,Annie\n"}
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, name: Ann}]}}]
    exit: 5
    says: [--match-on id]
  - name: and is renamed when it is looked for by its id
    run: teams +ensure --each-row r.csv --match-on id
    files: {r.csv: "id,name\n1,Annie\n"}
    exchanges:
      - {request: GET /teams, reply: {body: [{id: 1, name: Ann}]}}
      - {request: GET /teams/1, reply: {body: {id: 1, name: Ann}}}
      - {request: 'PATCH /teams/1 {"name":"Annie"}', reply: {body: {id: 1, name: Annie}}}
  - name: a null in a row clears its field
    run: teams +edit --each-row r.ndjson
    files: {r.ndjson: [{id: 1, note: null}]}
    exchanges:
      - {request: GET /teams/1, reply: {body: {id: 1, note: old}}}
      - {request: 'PATCH /teams/1 {"note":null}', reply: {body: {id: 1, note: null}}}
  - {name: a spreadsheet's error is no value, run: teams +ensure --each-row r.csv, files: {r.csv: "name,note\na,#N/A\nb,1.23457E+15\n"}, exit: 2, error: ["#N/A", lost digits]}
  - name: a form clears a list and a key with empty text
    run: customers +edit --id 1 --edit-with '.tags = [] | del(.metadata.j)'
    exchanges:
      - {request: GET /customers/1, reply: {body: {id: 1, tags: [a], metadata: {j: "1", k: z}}}}
      - request: {method: POST, path: /customers/1, contains: "tags=&metadata%5Bk%5D=z&metadata%5Bj%5D="}
        reply: {body: {id: 1, tags: [], metadata: {k: z}}}
  - name: a body that only wraps its fields takes plain columns, and sends what has changed
    run: people +edit --each-row r.csv
    files: {r.csv: "id,size\n1,2\n"}
    exchanges:
      - {request: GET /people/1, reply: {body: {id: 1, name: a, size: 1}}}
      - {request: 'PATCH /people/1 {"person":{"size":2}}', reply: {body: {id: 1, name: a, size: 2}}}
  - name: a filter cannot set what cannot be written
    run: teams +edit --id 1 --edit-with '.sise = 2'
    exchanges: [{request: GET /teams/1, reply: {body: {id: 1, size: 1}}}]
    exit: 2
    error: did you mean size
  - name: a PUT that would clear an unseen field is refused
    run: users +edit --id 1 --name b
    exchanges: [{request: GET /users/1, reply: {body: {name: a, owner: {id: 7}}}}]
    exit: 2
    error: would clear pin
  - name: and with that field given, a record goes back as its id
    run: users +edit --id 1 --name b --pin 0042
    exchanges:
      - {request: GET /users/1, reply: {body: {name: a, owner: {id: 7}}}}
      - {request: 'PUT /users/1 {"name":"b","owner_id":7,"pin":"0042"}', reply: {body: {name: b, owner: {id: 7}}}}
  - {name: a pipe has no editor, run: teams +edit --id 1, exit: 2, error: nothing to change}
  - name: a create that is not to be doubled looks first
    run: api POST /teams --data '{"name":"web"}' --if-not-exists
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, name: web}]}}]
    error: '"skipped"'
  - {name: and is refused where nothing could tell, run: mails create --name a --if-not-exists, exit: 2, error: cannot look first}
  - name: over MCP
    mcp: {command: teams.+ensure, data: {name: web, size: "2"}}
    exchanges: [{request: GET /teams, reply: {body: [{id: 1, name: web, size: 2}]}}]
    result: {action: unchanged, changes: [], resource: {id: 1, name: web, size: 2}}
  - name: a batch lists again after another kind of write
    run: batch lines.ndjson --yes
    files:
      lines.ndjson:
        - {command: teams.+ensure, data: {name: web}}
        - {command: DELETE /teams/1}
        - {command: teams.+ensure, data: {name: web}}
    exchanges:
      - {request: GET /teams, reply: {body: [{id: 1, name: web}]}}
      - {request: DELETE /teams/1, reply: {status: 204}}
      - {request: GET /teams, reply: {body: []}}
      - {request: 'POST /teams {"name":"web"}', reply: {body: {id: 2, name: web}}}
  - {name: it is found by search, run: search make sure that a team exists --limit 1, says: [teams.+ensure]}
  - {name: help for a PUT points to it, run: hosts update --help, says: [+edit keeps them]}
  - {name: policy binds it, run: teams +ensure --name a, exit: 7, env: {OCLI_POLICY_FILE: p.toml}, files: {p.toml: "[apis.t]\ndeny = ['teams.+ensure']\n"}, error: policy forbids}
