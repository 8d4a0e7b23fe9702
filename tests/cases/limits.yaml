about: A server's own word on when to try again, and a vendor's rules for its requests.
apis:
  t:
    x-ocli-errors: {default-wait: 60}
    x-ocli-requests:
      - {paths: [/v2/*], headers: {X-Version: "7"}}
      - {paths: [/v1/*], content-type: application/x-www-form-urlencoded}
    paths: {/things: {get: {}, post: {}}}
cases:
  - {name: a limit with no time, run: things list, exchanges: [{request: GET /things, reply: {status: 429}}], exit: 6, error: '"retry_after":60'}
  - name: milliseconds
    run: things list
    exchanges: [{request: GET /things, reply: {status: 429, headers: {retry-after-ms: "44500"}}}]
    exit: 6
    error: '"retry_after":45'
  - name: the IETF's header, with the limit that is spent
    run: things list
    exchanges: [{request: GET /things, reply: {status: 429, headers: {ratelimit: '"day";r=9;t=8000, "minute";r=0;t=50'}}}]
    exit: 6
    error: '"retry_after":50'
  - name: what the server calls final is not retried
    run: things list
    exchanges: [{request: GET /things, reply: {status: 500, headers: {stripe-should-retry: "false"}}}]
    exit: 6
  - name: and what it calls passing is
    run: things create
    exchanges:
      - {request: POST /things, reply: {status: 409, headers: {stripe-should-retry: "true", retry-after: "0"}}}
      - {request: POST /things, reply: {body: {}}}
  - {name: a header by path, run: api GET /v2/a, exchanges: [{request: {method: GET, path: /v2/a, headers: {x-version: "7"}}, reply: {body: {}}}]}
  - {name: a raw call's media type, run: "api POST /v1/a --data '{\"b\":1}'", exchanges: [{request: POST /v1/a b=1, reply: {body: {}}}]}
  - name: a 404 with no id to blame questions the base URL
    run: things list
    exchanges: [{request: GET /things, reply: {status: 404}}]
    exit: 3
    error: [/things has no id, doctor --api t]
