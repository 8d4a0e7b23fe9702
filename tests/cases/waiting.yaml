about: A wait ends well only when its job has.
apis:
  t:
    paths:
      /servers:
        post: {requestBody: {content: {application/json: {schema: {properties: {name: {type: string}}}}}}, responses: {"202": {}}}
      /servers/{id}:
        get: {}
        delete: {}
        patch: {requestBody: {content: {application/json: {schema: {properties: {size: {type: string}}}}}}}
      /servers/{id}/start: {post: {}}
      /servers/{id}/reboot: {post: {}}
      /tasks/{task_id}: {get: {}}
      /tasks/{task_id}/cancel: {post: {}}
      /issues: {post: {}}
      /mail: {post: {parameters: [{name: wait, in: query, schema: {type: integer}}]}}
      /v1/disks: {post: {}}
      /orders:
        post:
          x-ocli-wait:
            operation: GET /ledger/{entry}
            params: {entry: $response.body#/ref}
            until: .code == 7
            fail: .code < 0
            reason: why
      /ledger/{entry}: {get: {}}
shortcuts:
  t/servers/launch:
    summary: Make a server, and tell of it
    steps:
      - {id: made, call: servers.create, wait: true, undo: {call: servers.delete, params: {id: .id}}}
      - {call: servers.get, params: {id: $steps.made.id}, until: .ip != null and .id == $steps.made.id}
      - {call: issues.create}
    result: $steps.made
  t/servers/size:
    summary: A server's size
    steps: [{call: servers.get, params: {id: "1"}}]
cases:
  - name: a task is followed, and the finished resource keeps the password that only the first reply had
    run: servers create --name web --wait
    exchanges:
      - {request: 'POST /servers {"name":"web"}', reply: {status: 202, body: {task_id: 9, root_password: hunter22}}}
      - {request: GET /tasks/9, reply: {status: 503}}
      - {request: GET /tasks/9, reply: {body: {id: 9, state: running}}}
      - {request: GET /tasks/9, reply: {body: {id: 9, state: done, server_id: 4}}}
      - {request: GET /servers/4, reply: {body: {id: 4, name: web}}}
    result: {id: 4, name: web, root_password: hunter22}
  - name: without a wait, the notice offers one
    run: servers create
    exchanges: [{request: POST /servers, reply: {body: {task_id: 9}}}]
    error: ['"notice":"pending"', /tasks/9 --api t --wait]
  - name: a failed job gives its reason, on a raw call too
    run: api POST /servers --wait
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {task: {id: 9}}}}
      - {request: GET /tasks/9, reply: {body: {status: error, error: {message: No room in the zone}}}}
    exit: 1
    error: [job_failed, No room in the zone]
  - name: a new resource's id is not taken for a task's
    run: servers create --wait
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {id: 4, status: provisioning}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: running}}}
    result: {id: 4, status: running}
  - name: a complete reply returns at once
    run: issues create --wait
    exchanges: [{request: POST /issues, reply: {status: 201, body: {id: 1, state: open}}}]
    result: {id: 1, state: open}
  - name: a 202 that cannot be followed is no success
    run: issues create --wait
    exchanges: [{request: POST /issues, reply: {status: 202, body: {message: We will see}}}]
    exit: 8
    error: [still_running, We will see, Do not send it again]
  - name: the state from before a start is not its end
    run: servers start --id 4 --wait
    exchanges:
      - {request: POST /servers/4/start, reply: {status: 204}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: stopped}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: running}}}
    result: {id: 4, status: running}
  - name: nor is the state from before a reboot
    run: servers reboot --id 4 --wait
    exchanges:
      - {request: POST /servers/4/reboot, reply: {status: 202}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: running}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: rebooting}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: running, boots: 2}}}
    result: {id: 4, status: running, boots: 2}
  - name: a change is made once it shows
    run: servers update --id 4 --size big --wait
    exchanges:
      - {request: 'PATCH /servers/4 {"size":"big"}', reply: {status: 202}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: active, size: small}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: active, size: big}}}
    result: {id: 4, status: active, size: big}
  - name: a cancel that ends in cancelled has succeeded
    run: tasks cancel --task-id 9 --yes --wait
    exchanges:
      - {request: POST /tasks/9/cancel, reply: {body: {id: 9, status: cancelling}}}
      - {request: GET /tasks/9, reply: {body: {id: 9, status: cancelled}}}
    result: {id: 9, status: cancelled}
  - name: a delete ends when the resource is gone
    run: servers delete --id 4 --yes --wait
    exchanges:
      - {request: DELETE /servers/4, reply: {status: 202}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: active}}}
      - {request: GET /servers/4, reply: {status: 404}}
    stdout: ""
  - name: an operation object is read at its name, and gives its response
    run: api POST /v1/disks --wait
    exchanges:
      - {request: POST /v1/disks, reply: {body: {name: projects/p/operations/o1}}}
      - {request: GET /v1/projects/p/operations/o1, reply: {body: {name: projects/p/operations/o1, done: true, response: {size: 5}}}}
    result: {size: 5}
  - name: a status that redirects to the result has ended
    run: issues create --wait
    exchanges:
      - {request: POST /issues, reply: {status: 202, headers: {location: /queue/1}}}
      - {request: GET /queue/1, reply: {status: 303, headers: {location: /issues/5}}}
      - {request: GET /issues/5, reply: {body: {id: 5, state: open}}}
    result: {id: 5, state: open}
  - name: an overlay's rule says what no name could
    run: orders create --wait
    exchanges:
      - {request: POST /orders, reply: {body: {ref: a7}}}
      - {request: GET /ledger/a7, reply: {body: {code: 1, status: done}}}
      - {request: GET /ledger/a7, reply: {body: {code: -1, why: Out of stock}}}
    exit: 1
    error: Out of stock
  - name: the caller's filters replace the inference, and never see the receipt
    run: servers create --wait --wait-until '.code != 1'
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {task_id: 9}}}
      - {request: GET /tasks/9, reply: {body: {status: done, code: 1}}}
      - {request: GET /tasks/9, reply: {body: {status: failed, code: 2}}}
    result: {status: failed, code: 2}
  - name: a read that fails its filter
    run: servers get --id 4 --wait-until .ip --wait-fail .broken
    exchanges:
      - {request: GET /servers/4, reply: {body: {id: 4}}}
      - {request: GET /servers/4, reply: {body: {id: 4, broken: true, message: Disk lost}}}
    exit: 1
    error: [job_failed, Disk lost]
  - name: what is not found does not satisfy a filter
    run: servers get --id 4 --wait-until '.status != "busy"'
    exchanges: [{request: GET /servers/4, reply: {status: 404}}]
    exit: 3
  - {name: a filter that does not compile, run: "servers create --wait --wait-fail '.a |'", exit: 2, error: --wait-fail}
  - {name: a write is not repeated, run: servers create --wait-until .id, exit: 2, error: --wait-until .id --wait}
  - {name: a limit with no wait, run: servers create --wait-timeout 1m, exit: 2, error: none is asked for}
  - {name: a limit that is no duration, run: servers create --wait --wait-timeout soon, exit: 2, error: 90s}
  - name: an operation keeps its own flag
    run: mail create --wait 5 --ocli-wait
    exchanges: [{request: 'POST /mail?wait=5', reply: {status: 201, body: {id: 1}}}]
  - {name: help tells of the job, run: servers create --help, says: ["Starts a job: add --wait"]}
  - name: a dry run tells how it would be followed
    run: orders create --wait --dry-run
    exit: 10
    says: ['"wait":{', '"until":".code == 7"', "/ledger/{{reply.ref}}"]
  - name: a Retry-After past the limit is not sat out
    run: servers create --wait --wait-timeout 30s --idempotency-key k
    exchanges: [{request: POST /servers, reply: {status: 202, headers: {location: /tasks/9, retry-after: "60"}}}]
    exit: 8
    error: [still_running, '"retry_after":60', --idempotency-key k]
  - name: the same key sends nothing, and goes on waiting
    continues: true
    run: servers create --wait --idempotency-key k
    exchanges: [{request: GET /tasks/9, reply: {body: {status: done}}}]
    result: {status: done}
    error: replayed
  - name: a batch's lines wait each in their own way
    run: batch lines.ndjson
    files:
      lines.ndjson:
        - {command: servers.create, wait: true, wait_timeout: 30}
        - {command: servers.get, params: {id: 4}, wait_until: .ip}
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {task_id: 9}}}
      - {request: GET /tasks/9, reply: {body: {status: failed}}}
      - {request: GET /servers/4, reply: {body: {}}}
      - {request: GET /servers/4, reply: {body: {ip: a}}}
    exit: 8
    says: ['"error":"job_failed"', '"result":{"ip":"a"}']
  - name: over MCP, the limit names the call that goes on
    mcp: {command: servers.create, wait: true, wait_timeout: 0.1}
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {task_id: 9}}}
      - {request: GET /tasks/9, reply: {body: {status: running}}}
    exit: 1
    says: [still_running, '/tasks/9\", with wait']
  - name: a shortcut whose job outlasts the limit undoes nothing
    run: servers +launch --wait-timeout 0.1 --idempotency-key s
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {id: 4, status: creating}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: creating}}}
    exit: 8
    error: [still_running, --idempotency-key s]
  - name: and its rerun takes up the wait
    continues: true
    run: servers +launch --idempotency-key s
    exchanges:
      - {request: GET /servers/4, reply: {body: {id: 4, status: active}}}
      - {request: GET /servers/4, reply: {body: {id: 4}}}
      - {request: GET /servers/4, reply: {body: {id: 4, ip: a}}}
      - {request: POST /issues, reply: {status: 201, body: {}}}
    result: {id: 4, status: active}
  - name: a step whose job fails is undone, and no later one is sent
    run: servers +launch
    exchanges:
      - {request: POST /servers, reply: {status: 202, body: {id: 4, status: creating}}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: error}}}
      - {request: DELETE /servers/4, reply: {status: 204}}
    exit: 1
    error: [job_failed, "undone: made"]
  - name: a shortcut that only reads is repeated whole
    run: servers +size --wait-until '.size == "big"'
    exchanges:
      - {request: GET /servers/1, reply: {body: {size: small}}}
      - {request: GET /servers/1, reply: {body: {size: big}}}
    result: {size: big}
  - name: a result within the state is heard
    run: tasks get --task-id 9 --wait
    exchanges: [{request: GET /tasks/9, reply: {body: {state: {name: COMPLETED, result: {name: FAILED}}}}}]
    exit: 1
  - name: as is a count of failures under any name
    run: tasks get --task-id 9 --wait
    exchanges: [{request: GET /tasks/9, reply: {body: {status: finished, max_errors: 5, errored_operations: 2}}}]
    exit: 1
    error: errored_operations
  - name: and an item's own error
    run: tasks get --task-id 9 --wait
    exchanges: [{request: GET /tasks/9, reply: {body: {status: completed, results: [{id: 1}, {error: Refused}]}}}]
    exit: 1
  - name: a run that is terminated may have succeeded
    run: tasks get --task-id 9 --wait
    exchanges: [{request: GET /tasks/9, reply: {body: {state: {life_cycle_state: TERMINATED, result_state: SUCCESS}}}}]
  - name: as may one that has stopped
    run: tasks get --task-id 9 --wait
    exchanges: [{request: GET /tasks/9, reply: {body: {data: {status: stopped, exitstatus: OK}}}}]
  - name: but only if it says so
    run: tasks get --task-id 9 --wait
    exchanges: [{request: GET /tasks/9, reply: {body: {data: {status: stopped, exitstatus: no space left}}}}]
    exit: 1
  - name: a reply that is only an id is a job's
    run: servers start --id 4 --wait
    exchanges:
      - {request: POST /servers/4/start, reply: {body: {data: "UPID:7"}}}
      - {request: "GET /tasks/UPID:7", reply: {body: {status: done}}}
  - name: a record's own state or foreign key gets no notice
    run: issues create
    exchanges: [{request: POST /issues, reply: {status: 201, body: {id: 1, task_id: 3, status: pending}}}]
  - name: a wait that has seen a reboot begin is taken up by a read
    run: servers reboot --id 4 --wait --wait-timeout 0.1
    exchanges:
      - {request: POST /servers/4/reboot, reply: {status: 202}}
      - {request: GET /servers/4, reply: {body: {id: 4, status: rebooting}}}
    exit: 8
    error: ocli api GET
