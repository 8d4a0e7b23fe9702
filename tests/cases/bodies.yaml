about: Nested flags, bytes, XML and NDJSON go out as their schemas say.
apis:
  t:
    components:
      schemas:
        Order:
          xml: {prefix: o, namespace: "urn:orders"}
          properties:
            id: {type: integer, xml: {attribute: true}}
            title: {type: string}
            tags: {type: array, xml: {wrapped: true}, items: {type: string, xml: {name: tag}}}
            line: {type: array, items: {properties: {sku: {type: string}}}}
    paths:
      /runs:
        post:
          requestBody:
            content:
              application/json:
                schema:
                  properties:
                    taskQueue: {properties: {name: {type: string}, maxTries: {type: integer}, on: {type: boolean}}}
                    labels: {additionalProperties: {type: string}}
                    steps: {type: array, items: {properties: {image: {type: string}}}}
                    key: {type: string, format: byte}
      /orders: {post: {requestBody: {content: {application/xml: {schema: {$ref: "#/components/schemas/Order"}}}}}}
      /bulk: {post: {requestBody: {content: {application/x-ndjson: {schema: {type: array}}}}}}
cases:
  - name: dotted flags are typed, and win over their object
    run: runs create --task-queue.max-tries 3 --task-queue '{"name":"q","maxTries":1}' --task-queue.on --labels.app.example/name 007 --steps.0.image a
    exchanges:
      - request: {method: POST, path: /runs, body: {taskQueue: {name: q, maxTries: 3, on: true}, labels: {app.example/name: "007"}, steps: [{image: a}]}}
  - {name: and checked, run: runs create --task-queue.max-tries many, exit: 2, error: "--task-queue.max-tries: "}
  - {name: a misspelt one is refused, run: runs create --task-queue.nme q, exit: 2, error: did you mean name}
  - {name: and they are completed, run: __complete -- runs create --task-queue.m, stdout: "--task-queue.max-tries\n"}
  - {name: text for bytes, run: "runs create --key text:hello", exchanges: [{request: 'POST /runs {"key":"aGVsbG8="}'}]}
  - {name: a file for bytes, run: runs create --from-file key=k, files: {k: "a\n"}, exchanges: [{request: 'POST /runs {"key":"YQo="}'}]}
  - {name: bare base64, run: runs create --key Zm9v, exchanges: [{request: 'POST /runs {"key":"Zm9v"}'}]}
  - {name: marked base64, run: "runs create --key base64:name", exchanges: [{request: 'POST /runs {"key":"name"}'}]}
  - {name: a plain word is neither, run: runs create --key name, exit: 2, error: ["text:name", "base64:name"]}
  - {name: nor is what does not decode, run: "runs create --key 'a b!'", exit: 2, error: is not base64}
  - name: XML follows the schema's order and its xml objects, and text stays text
    run: orders create --tags a --title '<b>&' --id 7 --line '[{"sku":"x"},{"sku":"y"}]'
    exchanges:
      - request: >-
          POST /orders <?xml version="1.0" encoding="UTF-8"?><o:Order xmlns:o="urn:orders"
          id="7"><title>&lt;b&gt;&amp;</title><tags><tag>a</tag></tags><line><sku>x</sku></line><line><sku>y</sku></line></o:Order>
  - {name: XML that is given is sent as it is, run: "orders create --data '<a/>'", exchanges: [{request: POST /orders <a/>}]}
  - name: an array becomes lines
    run: bulk create --data @b.json
    files: {b.json: "[\n {\"index\": {}},\n {\"a\": 1}\n]"}
    exchanges: [{request: "POST /bulk {\"index\":{}}\n{\"a\":1}"}]
  - name: and lines stay as they are
    run: bulk create --data @b.json
    files: {b.json: "{\"a\": 1}\n{\"a\": 2}\n"}
    exchanges: [{request: "POST /bulk {\"a\": 1}\n{\"a\": 2}"}]
