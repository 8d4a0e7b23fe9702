about: Every keyword of JSON Schema is heeded, however it is spelled, and the message says what to change.
apis:
  t:
    paths:
      /things:
        post:
          requestBody:
            content:
              application/json:
                schema:
                  properties:
                    pair: {enum: [[1]]}
                    size: {type: integer, maximum: "30"}
                    sizes: {type: array, minItems: "2", contains: {const: 0}}
                    extras: {type: object, properties: {id: {}}, unevaluatedProperties: {type: integer}}
                    owner: {type: object, properties: {login: {}, mail: {}}, additionalProperties: false}
                    labels: {type: object, propertyNames: {maxLength: 3}, patternProperties: {"^n": {type: number}}}
                    name: {type: string, not: {const: root}}
                    card: {type: string}
                    pay:
                      oneOf:
                        - {required: [number], properties: {type: {const: card}}}
                        - {required: [iban], properties: {type: {const: bank}}}
                    expiry: {type: string}
                    country: {type: string}
                    zip: {type: string}
                    pet:
                      allOf:
                        - {properties: {name: {}}, additionalProperties: false}
                        - {properties: {lives: {}}}
                  dependentRequired: {card: [expiry]}
                  if: {required: [country], properties: {country: {const: US}}}
                  then: {required: [zip]}
      /notes:
        post:
          requestBody:
            content:
              application/json:
                schema: {properties: {id: {}}, unevaluatedProperties: {type: string}}
      /resets: {post: {x-ocli-risk: DESTRUCTIVE}}
      /queries: {post: {x-ocli-risk: " Read"}}
cases:
  - name: what the schema allows is sent
    run: >-
      things create --data '{"pair":[1.0],"size":30,"extras":{"id":"a","n":1},"pet":{"name":"a","lives":9}}'
    exchanges: [{request: {method: POST, path: /things, contains: ['[1.0]']}, reply: {body: {}}}]

  - name: a body's unlisted fields may have a schema
    run: notes create --data '{"id":1,"text":"a"}'
    exchanges: [{request: {method: POST, path: /notes, body: {id: 1, text: a}}, reply: {body: {}}}]

  - {name: and are held to it, run: "notes create --data '{\"text\":1}'", exit: 2, error: "text: 1 does not fit"}
  - {name: a limit written as text, run: things create --size 31, exit: 2, error: greater than the maximum of 30}
  - {name: a count written as text, run: things create --sizes 0, exit: 2, error: fewer than 2 items}
  - {name: contains, run: "things create --sizes [1,2]", exit: 2, error: that it must contain}
  - {name: not, run: things create --name root, exit: 2, error: must not match}
  - {name: if, run: things create --country US, exit: 2, error: --zip is required}
  - {name: dependentRequired, run: things create --card 1, exit: 2, error: --expiry is required}

  - name: a union's tag is reported with every branch's value
    run: things create --pay '{"type":"cash"}'
    exit: 2
    error: is not one of card, bank

  - {name: and so is a choice of fields, run: "things create --pay {}", exit: 2, error: "one of the fields number, iban"}

  - name: propertyNames and patternProperties
    run: things create --labels '{"long":1,"n":"x"}'
    exit: 2
    error: [has a field whose name, "--labels at n: \\\"x\\\" is not of type number"]

  - name: a closed object inside a field
    run: things create --owner '{"logni":"ada"}'
    exit: 2
    error: '--owner has the unknown field \"logni\" (did you mean login?)'

  - name: a closed part of an allOf still refuses what no part lists
    run: things create --pet '{"age":1}'
    exit: 2
    error: '--pet has the unknown field \"age\"'

  - {name: a risk in capitals is obeyed, run: resets create, exit: 7, error: needs --yes}
  - {name: and one in any other case, run: queries create --dry-run, exit: 10, says: '"risk":"read"'}
