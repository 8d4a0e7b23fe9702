about: A missing thing is exit 3.
apis:
  t:
    paths: {"/things/{id}": {get: {}}}
cases:
  - name: the server's message is passed on
    run: things get --id 7
    exchanges:
      - request: {method: GET, path: /things/7}
        reply: {status: 404, body: {message: No such thing}}
    exit: 3
    error: No such thing
