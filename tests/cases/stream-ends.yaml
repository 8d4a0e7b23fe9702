about: A stream keeps its events' names, and fails where its last event does.
apis:
  t: {paths: {/events: {get: {}}}}
cases:
  - name: a name that the data does not repeat
    run: events list
    exchanges:
      - request: GET /events
        reply:
          headers: &events {content-type: text/event-stream}
          text: "event: added\nid: 4\ndata: {\"id\":1}\n\nevent: ping\ndata: {\"type\":\"ping\"}\n\ndata: 2\n\n"
    lines: [{event: added, id: "4", data: {id: 1}}, {type: ping}, 2]

  - name: a last event that is an error
    run: events list
    exchanges: &failed [{request: GET /events, reply: {headers: *events, text: "data: 1\n\nevent: error\ndata: overloaded\n\n"}}]
    exit: 8
    lines: [1, {event: error, id: null, data: overloaded}]
    error: overloaded
  - {name: replaces no file, run: events list --output kept, files: &old {kept: old}, exchanges: *failed, exit: 8, leaves: *old}
  - {name: and fails over MCP, mcp: {command: events.list}, exchanges: *failed, exit: 1, error: overloaded}

  - name: a last line that is an error
    run: events list --jq '.result // empty'
    exchanges:
      - request: GET /events
        reply: {headers: {content-type: application/json}, text: "{\"result\":1}\n{\"error\":{\"message\":\"store went away\"}}\n"}
    exit: 8
    lines: [1]
    error: store went away

  - name: by its type
    run: events list
    exchanges:
      - request: GET /events
        reply: {headers: &lines {content-type: application/x-ndjson}, text: "{\"type\":\"ERROR\",\"object\":{\"code\":410}}\n"}
    exit: 8

  - {name: an error that the stream gets over, run: events list,
     exchanges: [{request: GET /events, reply: {headers: *lines, text: "{\"error\":\"x\"}\n{\"a\":1}\n"}}]}
  - {name: a record of a failure is data, run: events list,
     exchanges: [{request: GET /events, reply: {headers: *lines, text: "{\"host\":\"a\",\"error\":\"x\"}\n"}}]}

  - {name: a stream that is cut replaces no file, run: events list --output kept, exit: 8, leaves: *old,
     exchanges: [{request: GET /events, reply: {headers: *lines, text: "{\"id\":1}\n{\"id"}}]}
  - {name: nor do events that are cut, run: events list --output kept, exit: 8, leaves: *old,
     exchanges: [{request: GET /events, reply: {headers: *events, text: "data: 1\n\ndata: {\"id"}}]}
