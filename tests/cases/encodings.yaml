about: A reply is read in its own charset and coding, or is an error.
apis:
  t: {paths: {/things: {get: {}}}}
cases:
  - name: a declared charset
    run: things list --jq .city
    exchanges:
      - request: GET /things
        reply: {body: {city: Tromsø}, charset: latin1, headers: {content-type: application/json; charset=ISO-8859-1}}
    stdout: "Tromsø\n"

  - name: one in which a letter ends in a backslash
    run: things list --page-all
    exchanges:
      - request: GET /things
        reply: {body: [表], charset: shift_jis, headers: {content-type: 'text/plain; charset="Shift_JIS"'}}
    result: [表]

  - name: in an error too
    run: things list
    exchanges:
      - request: GET /things
        reply: {status: 404, body: {message: 没有}, charset: gbk, headers: {content-type: application/json;charset=GBK}}
    exit: 3
    error: 没有

  - {name: a line that guards JSON from browsers, run: "things list --jq .[0].id", stdout: "1\n",
     exchanges: [{request: GET /things, reply: {text: ")]}'\n[{\"id\":1}]\n", headers: {content-type: application/json}}}]}
  - {name: another guard under another label, run: things list --page-all, result: [1],
     exchanges: [{request: GET /things, reply: {text: "while(1);[1]", headers: {content-type: text/javascript}}}]}

  - name: gzip of several members
    run: things list
    exchanges: &members
      - request: GET /things
        reply: {text: "[1]\n[2]\n", coding: gzip, headers: {content-type: application/x-ndjson, content-encoding: GZIP}}
    lines: [[1], [2]]
  - {name: into a file, run: things list --output all, exchanges: *members, leaves: {all: "[1]\n[2]\n"}}
  - {name: by its old name, run: things list, result: [1],
     exchanges: [{request: GET /things, reply: {body: [1], coding: gzip, headers: {content-encoding: x-gzip}}}]}
  - {name: deflate, run: things list, result: [1],
     exchanges: [{request: GET /things, reply: {body: [1], coding: deflate, headers: {content-encoding: deflate}}}]}
  - {name: a coding that cannot be read, run: things list, exit: 1, stdout: "", error: compressed as,
     exchanges: [{request: GET /things, reply: {text: abc, headers: {content-encoding: br}}}]}
  - {name: a body that is not what its coding says, run: things list --retries 0, exit: 6, stdout: "",
     exchanges: [{request: GET /things, reply: {body: [1, 2, 3, 4, 5, 6], headers: {content-encoding: gzip}}}]}

  - name: a range is asked for as it is
    run: "things list --header 'Range: bytes=0-1'"
    exchanges: [{request: {method: GET, path: /things, headers: {accept-encoding: identity}}, reply: {status: 206, text: ab}}]
    stdout: ab
