about: A shortcut drops nothing that it was given.
apis:
  t: {paths: {/things: {get: {}, post: {}}}}
shortcuts:
  t/things/add:
    summary: Add a thing
    flags: {names: {type: list}}
    steps: [{call: things.create, body: {name: "$flags.names[]"}}]
  t/things/all: {summary: Every thing, steps: [{call: things.list}]}
cases:
  - {name: a field that yields nothing, run: things +add, exit: 1, error: yields nothing}
  - {name: a media type, run: things +add --names a --content-type text/plain, exit: 2, error: does not apply}
  - {name: the rest of a list that is its result, run: things +all, error: more_pages,
     exchanges: [{request: GET /things, reply: {body: {items: [1], has_more: true}}}]}
