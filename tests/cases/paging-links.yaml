about: A link to the next page is found wherever it is written, and every page keeps the caller's filters.
apis:
  t:
    paths:
      /wiki/rest/things: {get: {x-ocli-name: mounted.list}}
      /things:
        get: {parameters: [{name: state, in: query}, {name: page, in: query, schema: {type: integer}}]}
        post: {x-ocli-name: things.create}
      /things/_search: {post: {x-ocli-name: things.search}}
      /adoptable: {get: {x-ocli-name: pets.adoptable}}
      /export: {get: {x-ocli-name: export.list, parameters: [{name: start_time, in: query}]}}
cases:
  - name: a path that leaves out the prefix that the server is mounted under
    run: mounted list --page-all
    exchanges:
      - {request: GET /wiki/rest/things, reply: {body: {results: [1], _links: {next: "/rest/things?start=1"}}}}
      - {request: "GET /wiki/rest/things?start=1", reply: {body: {results: [2], _links: {}}}}
    result: [1, 2]

  - name: and one with no slash in front
    run: mounted list --page-all
    exchanges:
      - {request: GET /wiki/rest/things, reply: {body: {results: [1], next_uri: "rest/things?at=1"}}}
      - {request: "GET /wiki/rest/things?at=1", reply: {body: {results: [2]}}}
    result: [1, 2]

  - name: an end flag beats a link that is always there
    run: export list --start-time 0 --page-all
    exchanges:
      - request: GET /export?start_time=0
        reply: {body: {tickets: [{id: 1}, {id: 2}], count: 2, end_of_stream: false, next_page: "?start_time=2"}}
      - request: GET /export?start_time=2
        reply: {body: {tickets: [{id: 2}, {id: 3}], count: 2, end_of_stream: true, next_page: "?start_time=3"}}
    result: [{id: 1}, {id: 2}, {id: 3}]

  - name: in any spelling
    run: export list --page-all
    exchanges: [{request: GET /export, reply: {body: {rows: [1], isFinalBatch: "true", nextUrl: "?start_time=1"}}}]
    result: [1]

  - name: a link that forgets the filter
    run: things list --state open --page-all
    exchanges:
      - {request: "GET /things?state=open", reply: {body: {data: [1], next_page_url: "{origin}/things?page=2"}}}
      - {request: "GET /things?page=2&state=open", reply: {body: {data: [3], next_page_url: null}}}
    result: [1, 3]

  - name: a server that refuses the filter beside its cursor
    run: things list --state open --page-all
    exchanges:
      - {request: "GET /things?state=open", reply: {body: [1], headers: {link: "<?info=a>; rel=next"}}}
      - {request: "GET /things?info=a&state=open", reply: {status: 400, body: {errors: {state: not with info}}}}
      - {request: "GET /things?info=a", reply: {body: [2], headers: {link: "<?info=b>; rel=next"}}}
      - {request: "GET /things?info=b", reply: {body: [3]}}
    result: [1, 2, 3]

  - name: one refusal that names no filter is no reason to drop it
    run: things list --state open --page-all
    exchanges:
      - {request: "GET /things?state=open", reply: {body: [1], headers: {link: "<?page=2>; rel=next"}}}
      - {request: "GET /things?page=2&state=open", reply: {status: 400}}
      - {request: "GET /things?page=2&state=open", reply: {body: [3]}}
    result: [1, 3]

  - name: a list of links, and a POST whose link is to another path
    run: things search --page-all
    exchanges:
      - request: POST /things/_search
        reply: {body: {link: [{relation: self, url: /x}, {relation: next, url: "{origin}/things?at=1"}], entry: [1]}}
      - {request: "GET /things?at=1", reply: {body: {link: [{relation: self, url: /x}], entry: [2]}}}
    result: [1, 2]

  - name: a list of links gives a lone page its notice
    run: things list
    exchanges: [{request: GET /things, reply: {body: {items: [1], links: [{rel: NEXT, href: "?page=2"}]}}}]
    error: more_pages

  - name: a key with a prefix
    run: things list --page-all
    exchanges:
      - {request: GET /things, reply: {body: {"hydra:member": [1], "hydra:view": {"hydra:next": "/things?id[gt]=1"}}}}
      - {request: "GET /things?id[gt]=1", reply: {body: {"hydra:member": [2], "hydra:view": {}}}}
    result: [1, 2]

  - name: an operation that is not called list
    run: pets adoptable --page-all
    exchanges:
      - {request: GET /adoptable, reply: {body: {pets: [1], next: "{origin}/adoptable?at=1"}}}
      - {request: "GET /adoptable?at=1", reply: {body: {pets: [2], next: null}}}
    result: [1, 2]

  - name: a header with other letters, and a relation inside a title
    run: things list --page-all
    exchanges:
      - request: GET /things
        reply: {body: [1], headers: {link: '<?page=9>; title="é, a;rel=next"; rel=last, <?page=2>; title="<;rel=x"; rel=next'}}
      - {request: "GET /things?page=2", reply: {body: [2]}}
    result: [1, 2]

  - name: a link in the headers of a reply that is not JSON
    run: things list
    exchanges: [{request: GET /things, reply: {text: "id\n1\n", headers: {content-type: text/csv, link: "<?page=2>; rel=next"}}}]
    error: more_pages

  - name: XML that says that it is cut
    run: export list
    exchanges:
      - request: GET /export
        reply: {text: "<R><IsTruncated>true</IsTruncated><K>a</K><K>b</K></R>", headers: {content-type: application/xml}}
    error: more_pages

  - name: a path that is not described, whose link is only a path
    run: api GET /v2/events --page-all
    exchanges:
      - {request: GET /v2/events, reply: {body: {data: [{id: a}], next_page_url: "/v2/events?page=p2", previous_page_url: null}}}
      - {request: "GET /v2/events?page=p2", reply: {body: {data: [{id: b}], next_page_url: null, previous_page_url: /v2/events}}}
    result: [{id: a}, {id: b}]
