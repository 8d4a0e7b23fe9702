about: A value that the reply hands back beats arithmetic, and an input that might be a position is tried.
apis:
  t:
    paths:
      /tasks: {get: {parameters: [{name: limit, in: query, schema: &number {type: integer}}, {name: from, in: query, schema: *number}]}}
      /records: {get: {parameters: [{name: offset, in: query, schema: {type: string}}]}}
      /keys: {get: {parameters: [{name: pageKey, in: query}, {name: resourceVersion, in: query}, {name: label, in: query}]}}
      /users: {get: {parameters: [{name: first, in: query, schema: *number}, {name: max, in: query, schema: *number}]}}
      /people: {get: {x-ocli-name: people.list, parameters: [{name: startIndex, in: query, schema: *number}]}}
      /issues: {get: {parameters: [{name: startAt, in: query, schema: *number}, {name: nextPageToken, in: query}]}}
      /books:
        get: {parameters: [{name: pageable, in: query, schema: {type: object, properties: {page: *number, size: *number}}}]}
      /scans/search:
        post:
          requestBody:
            content:
              application/json:
                schema: {properties: {ExclusiveStartKey: {type: object}, window: {properties: {offset: *number}}}}
      /versions: {get: {parameters: [{name: key-marker, in: query}, {name: version-marker, in: query}]}}
      /stuff: {get: {x-ocli-name: stuff.get, parameters: [{name: token, in: query}]}}
cases:
  - name: a number that goes back as another input, down to zero
    run: tasks list --page-all
    exchanges:
      - {request: GET /tasks, reply: {body: {results: [{uid: 4}, {uid: 3}], total: 5, from: 4, next: 2}}}
      - {request: "GET /tasks?from=2", reply: {body: {results: [{uid: 2}, {uid: 1}], total: 5, from: 2, next: 0}}}
      - {request: "GET /tasks?from=0", reply: {body: {results: [{uid: 0}], total: 5, from: 0, next: null}}}
    result: [{uid: 4}, {uid: 3}, {uid: 2}, {uid: 1}, {uid: 0}]

  - name: an offset that is a token
    run: records list --page-all
    exchanges:
      - {request: GET /records, reply: {body: {records: [1], offset: itr/rec1}}}
      - {request: "GET /records?offset=itr/rec1", reply: {body: {records: [2]}}}
    result: [1, 2]

  - name: a value named like its input, beside one that only repeats a setting
    run: keys list --page-all
    exchanges:
      - {request: GET /keys, reply: {body: {items: [1], resourceVersion: "9", pageKey: k1}}}
      - {request: "GET /keys?pageKey=k1", reply: {body: {items: [2], resourceVersion: "9"}}}
    result: [1, 2]

  - name: only the input that the server objects to is dropped
    run: keys list --resource-version 5 --label a --page-all
    exchanges:
      - {request: "GET /keys?resourceVersion=5&label=a", reply: {body: {items: [1], pageKey: k1}}}
      - request: GET /keys?resourceVersion=5&label=a&pageKey=k1
        reply: {status: 400, body: {message: a resource version is not allowed here}}
      - {request: "GET /keys?label=a&pageKey=k1", reply: {body: {items: [2]}}}
    result: [1, 2]

  - name: the list and the token each in an object of its own
    run: stuff get --page-all
    exchanges:
      - {request: GET /stuff, reply: {body: {found: {pets: [1]}, onward: {next_token: a}}}}
      - {request: "GET /stuff?token=a", reply: {body: {found: {pets: [2]}, onward: {}}}}
    result: [1, 2]

  - name: an input that might be an offset must give the last row again, each time
    run: users list --page-all
    exchanges:
      - {request: GET /users, reply: {body: [a, b, c]}}
      - {request: "GET /users?first=2", reply: {body: [c, d, e]}}
      - {request: "GET /users?first=4", reply: {body: [e]}}
    result: [a, b, c, d, e]

  - name: one that turns out to be a size is not believed
    run: users list --page-all
    exchanges:
      - {request: GET /users, reply: {body: [a, b, c]}}
      - {request: "GET /users?first=2", reply: {body: [a, b]}}
      - {request: "GET /users?max=4", reply: {body: [a, b, c]}}
    result: [a, b, c]

  - name: an index that counts from 1
    run: people list --page-all
    exchanges:
      - {request: GET /people, reply: {body: {schemas: [x], totalResults: 3, startIndex: 1, Resources: [a, b]}}}
      - {request: "GET /people?startIndex=3", reply: {body: {schemas: [x], totalResults: 3, startIndex: 3, Resources: [c]}}}
    result: [a, b, c]

  - name: and one that does not say so
    run: people list --page-all
    exchanges:
      - {request: GET /people, reply: {body: [a, b, c]}}
      - {request: "GET /people?startIndex=2", reply: {body: [b, c, d]}}
      - {request: "GET /people?startIndex=5", reply: {body: []}}
    result: [a, b, c, d]

  - name: a token beside an offset that does nothing
    run: issues list --page-all
    exchanges:
      - {request: GET /issues, reply: {body: {issues: [1], isLast: false, nextPageToken: t1}}}
      - {request: "GET /issues?nextPageToken=t1", reply: {body: {issues: [2], isLast: true}}}
    result: [1, 2]

  - name: a page number inside an object parameter
    run: books list --pageable '{"size":1}' --page-all
    exchanges:
      - {request: "GET /books?size=1", reply: {body: {content: [1], number: 0, last: false}}}
      - {request: "GET /books?size=1&page=1", reply: {body: {content: [2], number: 1, last: true}}}
    result: [1, 2]

  - name: an offset inside the body
    run: scans search --page-all
    exchanges:
      - {request: POST /scans/search, reply: {body: {hits: {total: {value: 2}, hits: [1]}}}}
      - {request: 'POST /scans/search {"window":{"offset":1}}', reply: {body: {hits: {total: {value: 2}, hits: [2]}}}}
    result: [1, 2]

  - name: a key that is an object
    run: scans search --page-all
    exchanges:
      - {request: POST /scans/search, reply: {body: {Items: [1], Count: 1, LastEvaluatedKey: {id: {S: a}}}}}
      - {request: 'POST /scans/search {"ExclusiveStartKey":{"id":{"S":"a"}}}', reply: {body: {Items: [2], Count: 1}}}
    result: [1, 2]

  - name: two values at once
    run: versions list --page-all
    exchanges:
      - {request: GET /versions, reply: {body: {Versions: [1], NextKeyMarker: a, NextVersionMarker: b}}}
      - {request: "GET /versions?key-marker=a&version-marker=b", reply: {body: {Versions: [2]}}}
    result: [1, 2]
