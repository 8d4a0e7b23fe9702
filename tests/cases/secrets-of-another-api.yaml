about: One API's key, and its key's name, change nothing in another API's data or requests.
env: {OCLI_A_TOKEN: sesame-0451}
apis:
  t:
    paths:
      /things:
        get: {parameters: [{name: key, in: query}, {name: cursor, in: query}]}
        post: {parameters: [{name: key, in: query}]}
  a:
    security: [{k: []}]
    components: {securitySchemes: {k: {type: apiKey, in: query, name: key}}}
    paths: {/pings: {get: {}}}
cases:
  - name: a keyed batch stores its reply
    files:
      calls.ndjson:
        - {id: 1, command: a.pings.list}
        - {id: 2, command: t.things.create, params: {key: colour-scheme}}
    run: batch calls.ndjson --idempotency-key k
    exchanges:
      - &ping {request: {method: GET, path: /pings, query: {key: sesame-0451}}, reply: {body: []}}
      - {request: {method: POST, path: /things, query: {key: colour-scheme}}, reply: {body: {key: colour-scheme}}}
    lines: [{id: 1, ok: true, result: []}, {id: 2, ok: true, result: {key: colour-scheme}}]

  - name: and replays it untouched
    continues: true
    run: batch calls.ndjson --idempotency-key k
    exchanges: [*ping]
    lines: [{id: 1, ok: true, result: []}, {id: 2, ok: true, result: {key: colour-scheme}, notice: replayed}]

  - name: a dry run masks only the key
    run: batch calls.ndjson --dry-run
    exit: 10
    says: [/pings?key=***, /things?key=colour-scheme]
    never: sesame

  - name: the next page keeps the filter
    files:
      calls.ndjson: [{command: a.pings.list}, {command: t.things.list, params: {key: colour-scheme}}]
    run: batch calls.ndjson --page-all
    exchanges:
      - *ping
      - request: {method: GET, path: /things}
        reply: {body: {items: [1], next: "{origin}/things?key=colour-scheme&cursor=b"}}
      - request: {method: GET, path: /things, query: {key: colour-scheme, cursor: b}}
        reply: {body: {items: [2], next: null}}
    lines: [{id: 1, ok: true, result: []}, {id: 2, ok: true, result: [1, 2]}]

  - name: a message still masks every key
    run: batch calls.ndjson
    exchanges:
      - *ping
      - {request: {method: GET, path: /things}, reply: {status: 400, body: {message: I overheard sesame-0451}}}
    exit: 8
    says: I overheard ***
    never: sesame
