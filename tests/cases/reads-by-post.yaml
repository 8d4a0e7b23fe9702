about: A POST whose own verb reads is a read, and no guard rests on that.
apis:
  t:
    paths:
      /runs/filter:
        post:
          requestBody:
            content: {application/json: {schema: {properties: {limit: {type: integer}, offset: {type: integer}}}}}
      /files/list_folder: {post: {}}
      /users/get-or-create: {post: {x-ocli-name: users.ensure}}
      /sql/query: {post: {}}
cases:
  - name: it is named for what it does, and pages
    run: runs filter --page-all
    exchanges:
      - {request: POST /runs/filter, reply: {body: [a, b]}}
      - {request: 'POST /runs/filter {"offset":1}', reply: {body: [b, c]}}
      - {request: 'POST /runs/filter {"offset":3}', reply: {body: []}}
    result: [a, b, c]

  - name: a bare list that stops at a round number may be cut
    run: runs filter
    exchanges: [{request: POST /runs/filter, reply: {body: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}}]
    error: more_pages

  - name: it is retried, and its failure is temporary
    run: files list-folder --retries 1
    exchanges: [&down {request: POST /files/list_folder, reply: {status: 500}}, *down]
    exit: 6

  - name: it says when there is more
    run: files list-folder
    exchanges: [{request: POST /files/list_folder, reply: {body: {entries: [1], cursor: AAE, has_more: true}}}]
    error: more_pages

  - name: and so does a write
    run: sql query
    exchanges: [{request: POST /sql/query, reply: {body: {rows: [1], truncated: true}}}]
    error: more_pages

  - {name: a key still holds, run: files list-folder --idempotency-key k,
     exchanges: [{request: POST /files/list_folder, reply: {body: {}}}]}
  - {name: so that nothing is sent again, continues: true, run: files list-folder --idempotency-key k, error: replayed}

  - {name: a word that writes keeps it a write, run: users ensure --dry-run, exit: 10, says: '"risk":"write"'}
  - {name: as does a query with no paging, run: sql query --dry-run, exit: 10, says: '"risk":"write"'}

  - {name: read-only is set, run: config set t.read-only true}
  - {name: and refuses it, run: runs filter, exit: 7, error: "config set t.allow '*, runs.filter'"}
  - {name: also as a raw call that nothing describes, run: api POST /other/search, exit: 7}
  - {name: a pattern is allowed, run: "config set t.allow 'runs.*, runs'"}
  - {name: which does not name it, run: runs filter, exit: 7}
  - {name: it is named, run: "config set t.allow '*, runs.filter'"}
  - {name: and is sent, run: runs filter, exchanges: [{request: POST /runs/filter, reply: {body: []}}]}
