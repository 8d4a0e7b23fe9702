about: A secret is masked wherever it is shown, and masking changes no request and no result.
apis:
  t:
    security: [{b: []}]
    components: {securitySchemes: {b: {type: http, scheme: basic}}}
    paths:
      /users:
        get: {parameters: [{name: owner, in: query}, {name: share_token, in: query}, {name: page_token, in: query}]}
        post:
          requestBody:
            content:
              application/json: &user
                schema:
                  properties:
                    pin: {type: string, format: password}
                    role: {enum: [admin, user]}
                    hooks: {type: array, items: {properties: {code: {type: string, format: password}}}}
                    smtp: {type: object}
              application/x-www-form-urlencoded: *user
              multipart/form-data: *user
      /users/{id}: {get: {}, patch: {}}
env: {OCLI_T_USERNAME: airflow, OCLI_T_PASSWORD: airflow}
cases:
  - {name: a field that is described as a password, run: users create --pin 4711 --dry-run, exit: 10, says: '"pin":"***"', never: "4711"}
  - {name: in a form, exit: 10, never: hunter2, says: pin=***,
     run: users create --pin hunter2 --dry-run --format curl --content-type application/x-www-form-urlencoded}
  - {name: in a part, exit: 10, never: "4711", run: users create --pin 4711 --dry-run --content-type multipart/form-data}
  - {name: nested or named so, exit: 10, never: [c0de, s3cret], says: mail.test,
     run: "users create --dry-run --data '{\"hooks\":[{\"code\":\"c0de\"}],\"smtp\":{\"authPass\":\"s3cret\",\"host\":\"mail.test\"}}'"}
  - {name: a parameter and not a cursor, run: users list --share-token s3cret --page-token p2 --dry-run, exit: 10,
     says: "share_token=***&page_token=p2"}
  - {name: any header that is a key, run: "users list --header 'X-Shop-Key: s3cret' --dry-run", exit: 10, never: s3cret}

  - name: what a diff would change
    run: "users update --id 1 --data '{\"password\":\"n3w\"}' --dry-run --diff"
    exchanges: [{request: GET /users/1, reply: {body: {id: 1, password: 0ld}}}]
    exit: 10
    never: [n3w, 0ld]

  - name: a suggestion holds neither the secret nor a mask to be sent in its place
    run: users create --pin 4711 --role admn
    exit: 2
    error: Run the same command with --role admin in place of --role admn.
    never: ["4711", "***"]
  - {name: nor a raw call's, run: "api DELETE /users/1 --params '{\"access_token\":\"s3cret\"}'", exit: 7,
     error: with --yes added, never: s3cret}
  - {name: nor a header's, run: "api DELETE /users/1 --header 'Circle-Token: abc'", exit: 7, never: abc}

  - name: the secret is sent as it is, and masked where the server repeats it
    run: users create --pin hunter2-secret
    exchanges: [{request: 'POST /users {"pin":"hunter2-secret"}', reply: {status: 400, body: {errors: {hunter2-secret: weak}}}}]
    exit: 2
    never: hunter2

  - name: a filter that equals the password stays in the next page
    run: users list --owner airflow --page-all
    exchanges:
      - {request: "GET /users?owner=airflow", reply: {body: [1], headers: {link: "</users?team=airflow&p=2>; rel=next"}}}
      - {request: {method: GET, path: /users, query: {team: airflow, p: "2", owner: airflow}}, reply: {body: [2]}}
    result: [1, 2]

  - name: and in a suggestion, and in a header
    run: users list --owner airflow --include-headers
    exchanges: [{request: "GET /users?owner=airflow", reply: {body: [1], headers: {link: "</users?owner=airflow&p=2>; rel=next"}}}]
    error: users list --owner airflow
    never: "***"

  - name: a reply that holds the word is stored
    run: users create --idempotency-key k
    exchanges: [{request: POST /users, reply: {body: &made {path: /opt/airflow/dags}}}]
    result: *made
  - {name: and replayed whole, continues: true, run: users create --idempotency-key k, result: *made, error: replayed}
  - {name: also after a change of password, continues: true, env: {OCLI_T_PASSWORD: other}, run: users create --idempotency-key k, error: replayed}
  - {name: but not to another user, continues: true, env: {OCLI_T_USERNAME: bob}, run: users create --idempotency-key k,
     exit: 5, error: another login, never: dags}
