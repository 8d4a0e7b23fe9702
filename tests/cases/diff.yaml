about: A diff shows the real change, or that it cannot tell.
apis:
  t:
    paths:
      /things/{id}:
        get: {}
        patch: {requestBody: {content: {application/json: {}, application/merge-patch+json: {}}}}
      /notes/{id}: {get: {}, put: {requestBody: {content: {text/plain: {}}}}}
cases:
  - name: a plain PATCH may replace a nested object
    run: things update --id 1 --data '{"opts":{"a":2}}' --dry-run --diff --jq .changes
    exchanges: &nested [{request: GET /things/1, reply: {body: {id: 1, opts: {a: 1, b: 1}}}}]
    exit: 10
    result: [{path: opts.a, from: 1, to: 2}, {path: opts.b, from: 1, to: null}]

  - name: a merge patch does not
    run: >-
      things update --id 1 --data '{"opts":{"a":2}}' --content-type application/merge-patch+json --dry-run --diff
      --jq .changes
    exchanges: *nested
    exit: 10
    result: [{path: opts.a, from: 1, to: 2}]

  - name: a resource one level down, in an envelope with a field of the same name
    run: &status things update --id 1 --data '{"status":"shut"}' --dry-run --diff --jq .changes
    exchanges: [{request: GET /things/1, reply: {body: {status: ok, thing: {id: 1, status: open}}}}]
    exit: 10
    result: [{path: status, from: open, to: shut}]

  - {name: or alone in a list, run: *status, exit: 10, result: [{path: status, from: open, to: shut}],
     exchanges: [{request: GET /things/1, reply: {body: {things: [{id: 1, status: open}]}}}]}
  - {name: a reply that is not the resource, run: *status, exit: 10, result: [{path: status, from: "{{unknown}}", to: shut}],
     exchanges: [{request: GET /things/1, reply: {body: {size: 4}}}]}
  - {name: a path with no GET, run: *status, exit: 2, error: needs a GET, exchanges: [{request: GET /things/1, reply: {status: 501}}]}

  - name: a text body
    run: notes update --id 1 --data new --dry-run --diff --jq .changes
    exchanges: [{request: GET /notes/1, reply: {text: old, headers: {content-type: text/plain}}}]
    exit: 10
    result: [{path: ., from: old, to: new}]
