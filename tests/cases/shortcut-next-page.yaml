about: The value that `next-page` gives is bound like the same flag typed by hand.
apis:
  t:
    paths:
      /things:
        get:
          parameters: [{name: page, in: query, schema: {type: integer}}, {name: before, in: query}]
shortcuts:
  t/things/numbered:
    summary: Things, by page number
    flags: {page: {type: integer, max: 3}}
    steps: [{id: found, call: things.list, params: {page: $flags.page}}]
    result: $steps.found.items
    more: $steps.found.total > ($flags.page // 1) * 2
    next-page: {flag: page, value: ($flags.page // 1) + 1}
  t/things/dated:
    summary: Things, back in time
    flags: {before: {type: time}}
    steps: [{id: found, call: things.list, params: {before: $flags.before.date}}]
    result: $steps.found.items
    more: $steps.found.older != null
    next-page: {flag: before, value: $steps.found.older}
  t/things/sizes:
    summary: The size of each thing
    flags: {page: {type: integer}}
    steps: [{id: found, call: things.list, params: {page: $flags.page}}]
    result: $steps.found.items | if . then map(.size) end
    more: $steps.found.more
    next-page: {flag: page, value: ($flags.page // 1) + 1}
cases:
  - name: pages whose results are alike are all kept
    run: things +sizes --page-all
    exchanges:
      - {request: {method: GET, path: /things}, reply: {body: {more: true, items: [{id: 1, size: 5}]}}}
      - {request: {method: GET, path: /things}, reply: {body: {more: false, items: [{id: 2, size: 5}]}}}
    result: [5, 5]

  - name: a result of null is no page where more are promised
    run: things +sizes --page-all
    exchanges: [{request: {method: GET, path: /things}, reply: {body: {more: true, rows: [{size: 5}]}}}]
    exit: 2
    error: its result is no list

  - name: a page number stays a number
    run: things +numbered --page-all
    exchanges:
      - {request: {method: GET, path: /things, query: {}}, reply: {body: {total: 5, items: [1, 2]}}}
      - {request: {method: GET, path: /things, query: {page: "2"}}, reply: {body: {total: 5, items: [3, 4]}}}
      - {request: {method: GET, path: /things, query: {page: "3"}}, reply: {body: {total: 5, items: [5]}}}
    result: [1, 2, 3, 4, 5]

  - name: a time is read as a time
    run: things +dated --page-all
    exchanges:
      - {request: {method: GET, path: /things, query: {}}, reply: {body: {older: "2027-03-01", items: [1]}}}
      - {request: {method: GET, path: /things, query: {before: "2027-03-01"}}, reply: {body: {items: [2]}}}
    result: [1, 2]

  - name: a page past the flag's own limit leaves the list incomplete
    run: things +numbered --page 3 --page-all
    exchanges:
      - {request: {method: GET, path: /things, query: {page: "3"}}, reply: {body: {total: 9, items: [5, 6]}}}
    exit: 8
    result: [5, 6]
    error: greater than the maximum of 3

  - name: a server that ignores the page is noticed
    run: things +numbered --page-all
    exchanges:
      - {request: {method: GET, path: /things}, reply: {body: {total: 4, items: [1, 2]}}}
      - {request: {method: GET, path: /things}, reply: {body: {total: 4, items: [1, 2]}}}
    exit: 8
    result: [1, 2]
    error: the same page again

  - name: a failure says how to resume, as for an operation
    run: things +numbered --page-all --retries 0
    exchanges:
      - {request: {method: GET, path: /things}, reply: {body: {total: 5, items: [1, 2]}}}
      - {request: {method: GET, path: /things}, reply: {status: 503}}
    exit: 8
    error: [stopped after 1 page and 2 items, --retries 0 --page 2]
