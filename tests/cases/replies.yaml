about: A good status alone is not the answer.
apis:
  t:
    paths:
      /things: {get: {}, post: {responses: {"409": {}}}}
      /things/{id}: {get: {}, put: {}, delete: {}}
      /things/{id}/status: {get: {x-ocli-name: things.status}}
      /graphql: {post: {x-ocli-name: graphql.send}}
cases:
  - name: a read that is not ready is asked again
    run: things list
    exchanges: [{request: GET /things, reply: {status: 202, body: {}}}, {request: GET /things, reply: {body: [1]}}]
    result: [1]

  - name: until the time is up
    run: things list --output kept
    files: &old {kept: old}
    exchanges: [{request: GET /things, reply: {status: 202, headers: {retry-after: 60}}}]
    exit: 6
    error: '"retry_after":60'
    leaves: *old

  - name: a write that is accepted is pending
    run: things create --idempotency-key a --output kept
    exchanges: [{request: POST /things, reply: {status: 202, headers: {azure-asyncoperation: /jobs/7, location: /results/7}}}]
    error: ['"pending"', '"status":202', ocli api GET, /jobs/7]
    never: idempotency-key
    leaves: *old

  - name: as is an operation that is not done
    run: things create
    exchanges: [{request: POST /things, reply: {body: &job {name: projects/a/operations/7}}}]
    result: *job
    error: '"pending"'

  - name: no body, and a location
    run: things create
    exchanges: [{request: POST /things, reply: {status: 201, headers: {location: /things/7}}}]
    error: ['"no_body"', '"status":201', /things/7]
  - {name: or the like, run: things create, error: '"location":"7"',
     exchanges: [{request: POST /things, reply: {status: 204, headers: {x-resource-id: 7}}}]}
  - {name: no body and no more is done, run: things delete --id 1 --yes,
     exchanges: [{request: DELETE /things/1, reply: {status: 204}}]}

  - {name: a copy that is current is kept, run: things list --output kept, error: '"not_modified"', leaves: *old,
     exchanges: &current [{request: GET /things, reply: {status: 304}}]}
  - {name: and none is made, run: things list --output new --jq ., error: '"not_modified"', leaves: {new: null}, exchanges: *current}
  - {name: a mock replaces no file, run: things list --mock --output kept, error: '"mock"', leaves: *old}
  - {name: nor do its pages, run: things list --mock --page-all --output kept, error: '"mock"', leaves: *old}
  - {name: nor does a skipped write, run: things create --if-not-exists --output kept, error: '"skipped"', leaves: *old,
     exchanges: [{request: POST /things, reply: {status: 409, body: {code: 6, message: It is there}}}]}

  - name: a keyed stream is saved
    run: things create --idempotency-key b --output rows
    exchanges: [{request: POST /things, reply: {text: "{}\n", headers: {content-type: application/x-ndjson}}}]
  - {name: and its replay keeps the file, continues: true, run: things create --idempotency-key b --output rows,
     error: '"replayed"', leaves: {rows: "{}\n"}}

  - name: a write that is turned away to a sign-in
    run: things create --idempotency-key c
    exchanges: [{request: POST /things, reply: {status: 302, headers: {location: "/login?next=/things"}}}]
    exit: 4
  - {name: is sent again under its key, continues: true, run: things create --idempotency-key c, result: {id: 1},
     exchanges: [{request: POST /things, reply: {body: {id: 1}}}]}

  - name: a sign-in page at an address that does not say so
    run: things create
    exchanges:
      - {request: POST /things, reply: {status: 303, headers: {location: /welcome}}}
      - {request: GET /welcome, reply: {text: "<form><input type='password'></form>", headers: &html {content-type: text/html}}}
    exit: 8
    error: sign-in page

  - {name: a sign-in page under 203, run: things list, exit: 1, stdout: "", error: sign-in page,
     exchanges: [{request: GET /things, reply: {status: 203, text: "<title>Welcome</title>", headers: *html}}]}
  - {name: and under 200 where nothing is described, run: api GET /other, exit: 1, error: Log in,
     exchanges: [{request: GET /other, reply: {text: "<html><title>Log in to Acme</title>", headers: *html}}]}

  - {name: a slash that is added is no result, run: things create, exit: 1, error: was not made,
     exchanges: [{request: POST /things, reply: {status: 302, headers: {location: /things/}}}]}
  - {name: nor is the 302 of a DELETE, run: things delete --id 1 --yes, exit: 8,
     exchanges: [{request: DELETE /things/1, reply: {status: 302, headers: {location: /things}}}]}

  - name: a POST's 302 to what it made is
    run: things create
    exchanges:
      - {request: POST /things, reply: {status: 302, headers: {location: /things/login-form}}}
      - {request: GET /things/login-form, reply: {body: {id: 1}}}
    result: {id: 1}

  - name: a cookie that a redirect sets
    run: things list
    exchanges:
      - {request: GET /things, reply: {status: 302, headers: {location: /things, set-cookie: node=a1; Path=/}}}
      - {request: {method: GET, path: /things, headers: {cookie: node=a1}}, reply: {body: [1]}}
    result: [1]

  - name: and one that a page sets, beside the caller's own
    run: "things list --page-all --header 'Cookie: own=1'"
    exchanges:
      - {request: GET /things, reply: {body: [1], headers: {link: "<?at=1>; rel=next", set-cookie: scroll=s}}}
      - {request: {method: GET, path: /things, headers: {cookie: own=1; scroll=s}}, reply: {body: [2]}}

  - {name: an envelope that says it failed, run: things create, exit: 1, error: bad record, stdout: "",
     exchanges: [{request: POST /things, reply: {body: {success: false, errors: [{message: bad record}], result: null}}}]}
  - {name: in other words, run: things list, exit: 1, error: no such team,
     exchanges: [{request: GET /things, reply: {body: {ok: false, error: no such team}}}]}
  - {name: with more about the error, run: things list, exit: 1, error: missing_scope,
     exchanges: [{request: GET /things, reply: {body: {ok: false, error: missing_scope, needed: read}}}]}
  - {name: by a code, run: things create, exit: 1, error: internal,
     exchanges: [{request: POST /things, reply: {body: {code: 500, msg: internal error, data: null}}}]}
  - {name: an error message that says ok, run: things list,
     exchanges: [{request: GET /things, reply: {body: {errcode: 0, errmsg: ok, users: []}}}]}
  - {name: a bulk write of which part failed, run: things create, error: part of it may have failed,
     exchanges: [{request: POST /things, reply: {body: {errors: true, items: [{status: 409}]}}}]}
  - {name: GraphQL errors with no data, run: graphql send, exit: 1, error: No field,
     exchanges: [{request: POST /graphql, reply: {body: {data: null, errors: [{message: No field}]}}}]}
  - {name: and with some, run: graphql send, error: '"omitted"',
     exchanges: [{request: POST /graphql, reply: {body: {data: {a: 1, b: null}, errors: [{message: No, path: [b]}]}}}]}
  - {name: a resource that describes a failure, run: things get --id 1,
     exchanges: [{request: GET /things/1, reply: {body: {id: 1, success: false, errors: [Disk full]}}}]}
  - {name: a status that is asked for, run: things status --id 1,
     exchanges: [{request: GET /things/1/status, reply: {body: {status: error, message: Disk full}}}]}

  - {name: a throttle under 403, run: things list --retries 0, exit: 6, error: rate_limited,
     exchanges: [{request: GET /things, reply: {status: 403, body: {error: {errors: [{reason: userRateLimitExceeded}]}}}}]}
  - {name: and under 400 with a wait, run: things create, exit: 6, error: '"retry_after":90',
     exchanges: [{request: POST /things, reply: {status: 400, body: {__type: ThrottlingException, retryAfterSeconds: 90}}}]}
  - {name: a field about limits is no throttle, run: things create, exit: 2,
     exchanges: [{request: POST /things, reply: {status: 400, body: {message: rate_limit must be positive}}}]}

  - {name: what a server cannot do is not retried, run: things list, exit: 1, error: '"retryable":false',
     exchanges: [{request: GET /things, reply: {status: 501}}]}
  - {name: nor is a network's own login, run: things create, exit: 1, error: Network Authentication Required,
     exchanges: [{request: POST /things, reply: {status: 511}}]}

  - {name: an error by field, run: things create, exit: 5, error: [already_exists, "name: a host with this name already exists"],
     exchanges: [{request: POST /things, reply: {status: 400, body: {name: [a host with this name already exists]}}}]}
  - {name: in an object of errors, run: things create, exit: 2, error: "age: is too low; mail: is blank",
     exchanges: [{request: POST /things, reply: {status: 422, body: {errors: {age: [is too low], mail: is blank}}}}]}

  - {name: a failure that is only a text code, run: things create, exit: 1, error: '"message":"limit"',
     exchanges: [{request: POST /things, reply: {body: {Code: isv.BUSINESS_LIMIT_CONTROL, Message: limit, RequestId: r}}}]}
  - {name: or a vendor's number, run: things list, exit: 1,  error: 余额,
     exchanges: [{request: GET /things, reply: {body: {code: 1001, msg: 余额为零, data: null}}}]}
  - {name: under other names, run: things create, exit: 1, error: E17,
     exchanges: [{request: POST /things, reply: {body: {resultCode: E17, resultMsg: Invalid sender}}}]}
  - {name: a code that says it went well, run: things create, says: user_created,
     exchanges: [{request: POST /things, reply: {body: {code: user_created, message: Welcome, request_id: r}}}]}
  - {name: a round one, run: things create, says: "20000",
     exchanges: [{request: POST /things, reply: {body: {code: 20000, message: Noted, data: null}}}]}
  - {name: a record that has a code, run: things get --id US, says: Howdy,
     exchanges: [{request: GET /things/US, reply: {body: {code: US, message: Howdy}}}]}
  - {name: a complaint that is labelled as JSON, run: things list, exit: 1, error: Service Unavailable,
     exchanges: [{request: GET /things, reply: {text: Service Unavailable, headers: {content-type: application/json}}}]}
  - {name: other text under that label, run: things create, stdout: OK,
     exchanges: [{request: POST /things, reply: {text: OK, headers: {content-type: application/json}}}]}
