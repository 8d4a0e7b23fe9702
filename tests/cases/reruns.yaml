about: A rerun knows a line or a step by what it is. Where it cannot tell whether a write was made, it stops.
apis:
  t:
    paths:
      /users: {get: {}}
      /mails: {post: {parameters: [{name: send_at, in: query, schema: {type: integer}}]}}
      /mails/{id}: {delete: {}}
shortcuts:
  t/users/remind:
    summary: Mail each user
    steps:
      - {id: users, call: users.list}
      - {call: mails.create, for-each: $steps.users, body: {to: $item.login, n: $item.mails + 1}}
  t/mails/pair:
    summary: Two mails, or none
    steps:
      - {id: first, call: mails.create, body: {to: '"a"'}, undo: {call: mails.delete, params: {id: .id}}}
      - {call: mails.create, body: {to: '"b"'}}
cases:
  - name: a batch is sent
    run: &batch batch calls --idempotency-key k
    files:
      calls:
        - {id: 1, command: mails.create, data: {to: a}}
        - {id: 2, command: mails.create, data: {to: b}}
        - {command: t.mails.create, params: {send_at: 5}, data: {to: c, n: 1}}
    exchanges:
      - request: 'POST /mails {"to":"a"}'
      - request: 'POST /mails {"to":"b"}'
      - request: 'POST /mails?send_at=5 {"to":"c","n":1}'
  - name: respelt, it sends nothing
    continues: true
    run: *batch
    files:
      calls:
        - {command: mails.create, params: {send-at: "5"}, data: {n: 1, to: c}}
        - {id: "1", command: POST /mails, params: {}, data: {to: a}}
        - {command: mails.create, data: {to: b}}
  - name: renumbered, nothing either, and a line that comes twice is sent once more
    continues: true
    run: *batch
    files:
      calls:
        - {id: 1, command: mails.create, data: {to: b}}
        - {id: 2, command: mails.create, data: {to: a}}
        - {id: 3, command: mails.create, data: {to: a}}
    exchanges: [{request: 'POST /mails {"to":"a"}'}]

  - name: a for-each stops midway
    run: &remind users +remind --idempotency-key k
    exchanges:
      - {request: GET /users, reply: {body: [{login: a, mails: 0}, {login: b, mails: 0}]}}
      - request: 'POST /mails {"to":"a","n":1}'
      - {request: &b 'POST /mails {"to":"b","n":1}', reply: {status: 400}}
    exit: 8
  - name: an item with no id that has changed may be the one that was mailed
    continues: true
    run: *remind
    exchanges: [{request: GET /users, reply: {body: [{login: a, mails: 1}, {login: b, mails: 0}]}}]
    exit: 5
    error: may be this write
  - name: one that is as it was is not
    continues: true
    run: *remind
    exchanges: [{request: GET /users, reply: {body: [{login: b, mails: 0}]}}, {request: *b}]

  - name: two steps stop midway
    files: {../home/config/shortcuts/t/mails/two.yaml: "summary: x\nsteps: [{call: mails.create, body: {to: 1}}, {call: mails.create, body: {to: 2}}]"}
    run: &two mails +two --idempotency-key k
    exchanges: [{request: 'POST /mails {"to":1}'}, {request: 'POST /mails {"to":2}', reply: {status: 400}}]
    exit: 8
  - name: steps that are put before them, and a new id, repeat nothing
    continues: true
    files:
      ../home/config/shortcuts/t/mails/two.yaml: |
        summary: x
        steps: [{call: users.list}, {id: one, call: mails.create, body: {to: 1}},
          {call: mails.create, body: {to: 3}}, {call: mails.create, body: {to: 2}}]
    run: *two
    exchanges: [{request: GET /users}, {request: 'POST /mails {"to":3}'}, {request: 'POST /mails {"to":2}'}]

  - name: an undo's reply is lost
    run: &pair mails +pair --idempotency-key k
    exchanges:
      - &first {request: 'POST /mails {"to":"a"}', reply: {body: {id: 1}}}
      - &refused {request: 'POST /mails {"to":"b"}', reply: {status: 400}}
      - {request: DELETE /mails/1, reply: {status: 502}}
    exit: 8
    error: start again with a new key
  - {name: so the rerun does not build on it, continues: true, run: *pair, exit: 8, error: may or may not stand}
  - {name: an undo is refused, run: *pair, exit: 8, exchanges: [*first, *refused, {request: DELETE /mails/1, reply: {status: 403}}]}
  - {name: so the rerun goes on from it, continues: true, run: *pair, exchanges: [{request: 'POST /mails {"to":"b"}'}]}
