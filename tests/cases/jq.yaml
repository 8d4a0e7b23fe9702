about: A filter that runs away is an error, which leaves nothing behind.
apis:
  t: {paths: {/things: {get: {}, post: {}}}}
cases:
  - name: endless recursion after a write
    run: "things create --jq 'def f: 1 + f; f' --output out"
    exchanges: [{request: POST /things, reply: {body: {id: 1}}}]
    exit: 8
    error: [the call succeeded, too deep]
    leaves: {out: null}

  - {name: a text without end, run: "things list --jq '\"x\" * 1e12'", exit: 2, error: too long,
     exchanges: &one [{request: GET /things, reply: {body: {id: 1}}}]}
  - {name: a list without end, run: "things list --jq '[] | .[1e12] = 1'", exit: 2, error: out of bounds, exchanges: *one}
  - {name: a loop that ends gives its answer, run: "things list --jq 'reduce range(4) as $n (.id; . + $n), 9'", lines: [7, 9], exchanges: *one}
  - {name: and one that does not compile sends nothing, run: "things create --jq 'def f: g; f'", exit: 2, error: undefined filter g}
