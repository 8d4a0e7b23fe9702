about: Each example of a leniency in docs/input.md is sent as it was given.
apis:
  t:
    paths:
      /things:
        post:
          requestBody:
            content:
              application/json:
                schema:
                  required: [id]
                  properties:
                    id: {type: integer, readOnly: true}
                    size: {oneOf: [{type: integer}, {type: number}]}
                    due: {type: string, format: date}
                    tags: {type: array}
                    spec: {type: object, properties: {port: {type: object}}}
                    both: {allOf: [{properties: {a: {}}, additionalProperties: false}, {properties: {b: {}}}]}
                    kind: {enum: []}
                    code: {type: string, pattern: "[a-"}
                    lost: {$ref: "#/nowhere"}
        patch:
          requestBody:
            content:
              application/merge-patch+json:
                schema: {required: [name, size], properties: {name: {type: string}, size: {}}}
cases:
  - name: a body that needs them all
    run: >-
      things create --data
      '{"size":3,"due":"soon","tags":null,"spec":{"port":80},"both":{"a":1,"b":2},"kind":1,"code":"!","lost":[]}'
    exchanges:
      - request:
          method: POST
          path: /things
          body: {size: 3, due: soon, tags: null, spec: {port: 80}, both: {a: 1, b: 2}, kind: 1, code: "!", lost: []}
        reply: {body: {}}

  - name: a merge patch
    run: things update --data '{"name":null}'
    exchanges: [{request: {method: PATCH, path: /things, body: {name: null}}, reply: {body: {}}}]
