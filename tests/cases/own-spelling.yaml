about: Each front end names inputs and settings in its own way, and leaves values as they are.
apis:
  t:
    paths:
      /things:
        get:
          parameters:
            - {name: sortBy, in: query, schema: {enum: [name, size]}}
            - {name: cursor, in: query}
        post:
          requestBody:
            required: true
            content:
              application/json:
                schema: {required: [due_date], properties: {due_date: {type: string}, title: {maxLength: 3}}}
      /things/{id}: {get: {responses: {"204": {description: ""}}}, delete: {}}
shortcuts:
  t/things/find:
    summary: Find a thing
    flags: {name: {}, tag: {}}
    exactly-one-of: [[name, tag]]
    steps: [{call: things.list}]
cases:
  - name: MCP names a parameter as its caller gives it
    mcp: {command: things.list, params: {sortBy: nmae}}
    exit: 1
    error: ['params.sortBy: \"nmae\" is not one of name, size', no_validate sends it, the schema tool]
    never: --

  - name: and a field of the body
    mcp: {command: things.create, data: {}}
    exit: 1
    error: data.due_date is required
    never: --

  - name: and a shortcut's flags
    mcp: {command: things.+find}
    exit: 1
    error: give exactly one of params.name, params.tag
    never: --

  - name: a value that looks like a flag is not rewritten
    mcp: {command: things.list, params: {sortBy: add --page-all}}
    exit: 1
    error: '\"add --page-all\" is not one of'

  - name: nor are a server's words
    mcp: {command: things.list}
    exchanges: [{request: {method: GET, path: /things}, reply: {status: 400, body: {message: Try --no-validate}}}]
    exit: 1
    error: '"message":"Try --no-validate"'

  - name: what a model cannot do is asked of a person
    mcp: {command: things.list}
    exchanges: [{request: {method: GET, path: /things}, reply: {status: 401}}]
    exit: 1
    error: ask a person to log in with a token
    never: --

  - name: a setting of the server is called so
    mcp: {command: things.get, params: {id: 1}}
    exchanges:
      - request: {method: GET, path: /things/1}
        reply: {headers: {content-type: text/html}, text: <title>Sign in</title>}
    exit: 1
    error: this server's `header` option
    never: --

  - name: a notice names the argument that gets the rest
    mcp: {command: things.list}
    exchanges: [{request: {method: GET, path: /things}, reply: {body: {items: [1], next_cursor: b}}}]
    error: add page_all to get them all
    never: --

  - name: a batch names a line's own input, and the batch's flags
    files:
      calls.ndjson: [{command: things.list, params: {sortBy: nmae}}, {command: things.create, data: {}}]
    run: batch calls.ndjson
    exit: 2
    error: ["line 1: params.sortBy", "line 2: data.due_date is required", --no-validate sends it]
    never: [--sort-by, --due-date]

  - name: a line that the server refuses is not sent to --help
    files: {calls.ndjson: [{command: things.list}]}
    run: batch calls.ndjson
    exchanges: [{request: {method: GET, path: /things}, reply: {status: 400}}]
    exit: 2
    says: ocli schema NAME shows
    never: --help

  - name: a terminal keeps a value on one line, and gives each fault its own
    run: things create --title 'Dr. No; sir'
    terminal: 100
    exit: 2
    stdout: |
      error: --due-date is required
             --title: "Dr. No; sir" has more than 3 characters.
             If the description is wrong, --no-validate sends it anyway
      next:  ocli things create --help
