- name: creates a missing label
  run: issues +ensure-label --owner o --repo r --name 'needs/more info' --color '#D73A4A' --description Unclear
  exchanges:
    - request: {method: GET, path: /repos/o/r/labels/needs%2Fmore%20info}
      reply: {status: 404, body: {message: Not Found}}
    - request: {method: POST, path: /repos/o/r/labels, body: {name: needs/more info, color: d73a4a, description: Unclear}}
      reply: {status: 201, body: {id: 1, name: needs/more info, color: d73a4a, description: Unclear}}
  result: {action: created, id: 1, name: needs/more info, color: d73a4a, description: Unclear}

- name: writes nothing when the label is as asked
  run: issues +ensure-label --owner o --repo r --name bug --color d73a4a --description ''
  exchanges:
    - request: {method: GET, path: /repos/o/r/labels/bug}
      reply: {status: 200, body: {id: 1, name: bug, color: D73A4A, description: null}}
  result: {action: unchanged, id: 1, name: bug, color: D73A4A, description: null}

- name: sends only what differs, the name's case included
  run: issues +ensure-label --owner o --repo r --name bug --color 00ff00
  exchanges:
    - request: {method: GET, path: /repos/o/r/labels/bug}
      reply: {status: 200, body: {id: 1, name: Bug, color: d73a4a, description: Broken}}
    - request: {method: PATCH, path: /repos/o/r/labels/Bug, body: {new_name: bug, color: "00ff00"}}
      reply: {status: 200, body: {id: 1, name: bug, color: "00ff00", description: Broken}}
  result: {action: updated, id: 1, name: bug, color: "00ff00", description: Broken}

- name: a label made by someone else in between is a conflict
  run: issues +ensure-label --owner o --repo r --name bug
  exchanges:
    - request: {method: GET, path: /repos/o/r/labels/bug}
      reply: {status: 404, body: {message: Not Found}}
    - request: {method: POST, path: /repos/o/r/labels, body: {name: bug}}
      reply: {status: 422, body: {message: Validation Failed, errors: [{resource: Label, code: already_exists, field: name}]}}
  exit: 5
  error: already_exists

- name: refuses a colour that is not hex
  run: issues +ensure-label --owner o --repo r --name bug --color red
  exchanges: []
  exit: 2
  error: --color
