- name: creates a missing label, grey unless told otherwise
  run: repos +ensure-label --owner o --repo r --name bug --description Broken
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/labels, query: {page: "1", limit: "50"}}
      reply: {status: 200, headers: {x-total-count: "0"}, body: []}
    - request: {method: POST, path: /api/v1/repos/o/r/labels, body: {name: bug, color: "#ededed", description: Broken}}
      reply: {status: 201, body: {id: 1, name: bug, color: ededed, description: Broken}}
  result: {action: created, id: 1, name: bug, color: ededed, description: Broken}

- name: finds the label on a later page, with no Link and a lower cap on the page size, and writes nothing
  run: repos +ensure-label --owner o --repo r --name bug --color '#D73A4A'
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/labels, query: {page: "1", limit: "50"}}
      reply: {status: 200, headers: {x-total-count: "2"}, body: [{id: 1, name: api, color: ededed, description: ""}]}
    - request: {method: GET, path: /api/v1/repos/o/r/labels, query: {page: "2", limit: "50"}}
      reply: {status: 200, headers: {x-total-count: "2"}, body: [{id: 2, name: bug, color: d73a4a, description: Broken}]}
  result: {action: unchanged, id: 2, name: bug, color: d73a4a, description: Broken}

- name: sends only what differs, to the oldest label of that name
  run: repos +ensure-label --owner o --repo r --name bug --color d73a4a --description ''
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/labels}
      reply:
        status: 200
        headers: {x-total-count: "2"}
        body: [{id: 5, name: bug, color: ededed, description: ""}, {id: 2, name: bug, color: d73a4a, description: Broken}]
    - request: {method: PATCH, path: /api/v1/repos/o/r/labels/2, body: {description: ""}}
      reply: {status: 200, body: {id: 2, name: bug, color: d73a4a, description: ""}}
  result: {action: updated, id: 2, name: bug, color: d73a4a, description: ""}

- name: refuses a colour that is not hex
  run: repos +ensure-label --owner o --repo r --name bug --color red
  exchanges: []
  exit: 2
  error: --color
