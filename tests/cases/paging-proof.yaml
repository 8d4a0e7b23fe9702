about: Only proof of the end gives exit 0, and what joining the pages leaves out is named.
apis:
  t:
    paths:
      /things: {get: {}}
      /numbered: {get: {x-ocli-name: numbered.list, parameters: [{name: page, in: query, schema: {type: integer, default: 1}}]}}
      /cursored: {get: {x-ocli-name: cursored.list, parameters: [{name: cursor, in: query}]}}
      /limited: {get: {x-ocli-name: limited.list, parameters: [{name: limit, in: query, schema: {type: integer}}]}}
      /select: {get: {x-ocli-name: index.select, parameters: [{name: start, in: query, schema: {type: integer}}]}}
      /keyed: {get: {x-ocli-name: keyed.list, parameters: [{name: since_id, in: query}]}}
      /odd: {get: {x-ocli-name: odd.list, parameters: [{name: zorp, in: query, schema: {type: string}}]}}
      /own: {get: {x-ocli-name: own.list, parameters: [{name: page_bodies, in: query}]}}
cases:
  - {name: a count in a header, run: things list --page-all, exit: 8, result: [1], error: counts 95 items,
     exchanges: [{request: GET /things, reply: {body: [1], headers: {x-total-count: 95}}}]}
  - {name: in a vendor's header, run: things list, error: more_pages,
     exchanges: [{request: GET /things, reply: {body: [1], headers: {x-acme-total: 95}}}]}
  - {name: in the body, run: things list --page-all, exit: 8, error: counts 95 items,
     exchanges: [{request: GET /things, reply: {body: {items: [1], total_count: 95}}}]}
  - {name: named after the list, run: things list --page-all, exit: 8, error: counts 95 items,
     exchanges: [{request: GET /things, reply: {body: {things: [1], numThings: "95"}}}]}
  - {name: in a range, run: things list --page-all, exit: 8, error: counts 95 items,
     exchanges: [{request: GET /things, reply: {status: 206, body: [1], headers: {content-range: 0-0/95}}}]}
  - {name: a flag that is a number, run: things list --page-all, exit: 8, error: there is more,
     exchanges: [{request: GET /things, reply: {body: {items: [1], has_more: 1}}}]}
  - {name: a flag in other words, run: things list, error: more_pages,
     exchanges: [{request: GET /things, reply: {body: {features: [1], exceededTransferLimit: true}}}]}
  - {name: a label that says nothing, run: things list --format csv, stdout: "id\r\n1\r\n", error: more_pages,
     exchanges: [{request: GET /things, reply: {body: {items: [{id: 1}], has_more: true}, headers: {content-type: "*"}}}]}
  - {name: a label that is wrong, run: things list, error: more_pages,
     exchanges: [{request: GET /things, reply: {text: '{"items":[1],"more":true}'}}]}

  - name: a total that is only the page's
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: {total: 2, items: [1, 2]}}}
      - {request: "GET /numbered?page=2", reply: {body: {total: 1, items: [3]}}}
      - {request: "GET /numbered?page=3", reply: {body: {total: 0, items: []}}}
    result: [1, 2, 3]

  - name: two pages of equal rows
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: [{v: 0}]}}
      - {request: "GET /numbered?page=2", reply: {body: [{v: 0}]}}
      - {request: "GET /numbered?page=1000002", reply: {body: []}}
      - {request: "GET /numbered?page=3", reply: {body: []}}
    result: [{v: 0}, {v: 0}]

  - name: and the same from a server that ignores the number
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: [{v: 0}]}}
      - {request: "GET /numbered?page=2", reply: {body: [{v: 0}]}}
      - {request: "GET /numbered?page=1000002", reply: {body: [{v: 0}]}}
    result: [{v: 0}]

  - name: a promised page that is empty of everything
    run: cursored list --page-all
    exchanges:
      - &first {request: GET /cursored, reply: {body: {items: [1], next_cursor: a}}}
      - {request: "GET /cursored?cursor=a", reply: {body: {}}}
    exit: 8
    result: [1]
    error: [without the list, --cursor a]

  - name: or that is a complaint
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: {items: [1]}}}
      - {request: "GET /numbered?page=2", reply: {body: {msg: Session expired}}}
    exit: 8
    error: Session expired

  - name: a last page may leave its list out, where it says that it is the last
    run: cursored list --page-all
    exchanges: [*first, {request: "GET /cursored?cursor=a", reply: {body: {has_more: false}}}]
    result: [1]

  - name: a page that is refused is no proof
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: [1]}}
      - {request: "GET /numbered?page=2", reply: {status: 400, body: {message: The window is too large}}}
    exit: 8
    error: too large

  - name: nor is one that is missing from the middle
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: [1]}}
      - {request: "GET /numbered?page=2", reply: {status: 404}}
      - {request: "GET /numbered?page=3", reply: {body: [3]}}
    exit: 8

  - name: a call with only a size shows by a larger one that it is cut
    run: limited list --page-all
    exchanges:
      - {request: GET /limited, reply: {body: [1, 2]}}
      - {request: "GET /limited?limit=3", reply: {body: [1, 2, 3]}}
    exit: 8
    error: Give a larger limit

  - name: records that come along are named
    run: cursored list --page-all
    exchanges: &sided
      - {request: GET /cursored, reply: {body: {data: [{id: 1}], included: [{id: p1}], next_cursor: a}}}
      - {request: "GET /cursored?cursor=a", reply: {body: {data: [{id: 2}], included: [{id: p2}]}}}
    result: [{id: 1}, {id: 2}]
    error: ['"omitted"', also hold included, --page-bodies]

  - name: and whole pages have them
    run: cursored list --page-bodies
    exchanges: *sided
    lines: &pages [{data: [{id: 1}], included: [{id: p1}], next_cursor: a}, {data: [{id: 2}], included: [{id: p2}]}]

  - {name: over MCP too, mcp: {command: cursored.list, page_bodies: true}, exchanges: *sided, result: *pages}
  - name: and in a batch
    run: batch calls
    files: {calls: [{command: cursored.list, page_bodies: true}]}
    exchanges: *sided
    lines: [{id: 1, ok: true, result: *pages}]

  - name: two lists, of which a page may have only the other
    run: cursored list --page-all
    exchanges:
      - {request: GET /cursored, reply: {body: {files: [{id: 1}, {id: 2}], folders: [{id: 3}], next_cursor: a}}}
      - {request: "GET /cursored?cursor=a", reply: {body: {folders: [{id: 4}]}}}
    result: [{id: 1}, {id: 2}]
    error: also hold folders

  - name: an input keeps its flag against a newer one of ocli's
    run: own list --page-bodies yes --ocli-page-bodies
    exchanges: [{request: "GET /own?page_bodies=yes", reply: {body: {items: [1]}}}]
    lines: [{items: [1]}]
  - {name: a suggestion spells ocli's own, run: own list --page-bodies yes --page-all, error: "--page-bodies yes --page-all --ocli-page-bodies",
     exchanges: [{request: "GET /own?page_bodies=yes", reply: {body: {items: [{id: 1}], folders: [{id: 2}]}}}]}
  - {name: and help says so, run: own list --help, says: is --ocli-page-bodies here}

  - name: records under their keys are rows
    run: things list --format csv --columns key,type
    exchanges:
      - request: GET /things
        reply: {body: {data: {kv/: {type: kv, config: {headers: [Accept]}}, sys/: {type: system, config: {}}}}}
    stdout: "key,type\r\nkv/,kv\r\nsys/,system\r\n"

  - name: also with no envelope
    run: things list --page-all
    exchanges: [{request: GET /things, reply: {body: {logs: {size: 1, tags: [a]}, mail: {size: 2, tags: []}}}}]
    result: [{key: logs, size: 1, tags: [a]}, {key: mail, size: 2, tags: []}]

  - name: a column that no row has is named
    run: things list --format csv --columns id,emails,user.logn
    exchanges: &users [{request: GET /things, reply: {body: [{id: 1, email: a, user: {login: b}, owner: null}]}}]
    error: no row has emails (did you mean email?) or user.logn (did you mean login?)
  - {name: and a path through null is only unset, run: "things list --page-all --columns id,owner.name", exchanges: *users}

  - name: a counted list deep in the reply of an operation that is not called list
    run: index select --page-all
    exchanges:
      - &deep {request: GET /select, reply: {body: {header: {status: 0}, found: {numFound: 3, docs: [a, b]}}}}
      - {request: "GET /select?start=1", reply: {body: {header: {status: 0}, found: {numFound: 3, docs: [b, c]}}}}
    result: [a, b, c]
  - {name: has its notice, run: index select, exchanges: [*deep], error: more_pages}

  - {name: what describes the rows is not the rows, run: things list --page-all, result: [],
     exchanges: [{request: GET /things, reply: {body: {fields: [{name: a}, {name: b}], features: []}}}]}
  - {name: nor is an empty list of errors, run: things list --page-all, result: [{key: L1, fee: 1}, {key: L2, fee: 2}],
     exchanges: [{request: GET /things, reply: {body: {error: [], result: {ledger: {L1: {fee: 1}, L2: {fee: 2}}, count: 2}}}}]}

  - name: a pair of what is said and the list
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: [{page: 1, pages: 2}, [a]]}}
      - {request: "GET /numbered?page=2", reply: {body: [{page: 2, pages: 2}, [b]]}}
    result: [a, b]

  - {name: a count of the page does not hide its cursor, run: cursored list, error: more_pages,
     exchanges: [{request: GET /cursored, reply: {body: {data: [1], meta: {result_count: 1, next_token: a}}}}]}
  - {name: a count of what the filters leave is the one that holds, run: things list --page-all, result: [1],
     exchanges: [{request: GET /things, reply: {body: {data: [1], meta: {total_count: 500, filter_count: 1}}}}]}
  - {name: a resource's own total is no count, run: things list,
     exchanges: [{request: GET /things, reply: {body: {id: 1, total: 4999, done: false, items: [1]}}}]}

  - name: a page that is not found is no end where the next one is empty
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: &full [{id: 1}, {id: 2}]}}
      - {request: "GET /numbered?page=2", reply: {status: 404}}
      - {request: "GET /numbered?page=3", reply: {body: []}}
    exit: 8
    result: *full
    error: "404"
  - name: nor is a full page that comes again, where a far one is empty
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: *full}}
      - {request: "GET /numbered?page=2", reply: {body: &again [{id: 3}, {id: 4}]}}
      - {request: "GET /numbered?page=3", reply: {body: *again}}
      - {request: "GET /numbered?page=1000003", reply: {body: []}}
    exit: 8
    error: same page again
  - name: a server that stays on its last page has ended
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: *full}}
      - {request: "GET /numbered?page=2", reply: {body: *again}}
      - {request: "GET /numbered?page=3", reply: {body: *again}}
      - {request: "GET /numbered?page=1000003", reply: {body: *again}}
    result: [{id: 1}, {id: 2}, {id: 3}, {id: 4}]

  - {name: an envelope around an empty object has no rows, run: things list --page-all, result: [],
     exchanges: [{request: GET /things, reply: {body: {QueryResponse: {}, time: noon}}}]}
  - {name: also one level down, run: things list --page-all, result: [],
     exchanges: [{request: GET /things, reply: {body: {error: [], result: {ledger: {}, count: 0}}}}]}
  - {name: a thing with an empty object is still a row, run: things list --page-all, result: [&thing {colour: red, labels: {}}],
     exchanges: [{request: GET /things, reply: {body: *thing}}]}
  - {name: a page that is a pair is printed as it came, run: things list --page-bodies, lines: [&pair [{page: 1, pages: 1, total: 2}, *full]],
     exchanges: [{request: GET /things, reply: {body: *pair}}]}

  - name: a second page that complains is no end
    run: keyed list --page-all
    exchanges:
      - {request: GET /keyed, reply: {body: &two [{id: 1}, {id: 2}]}}
      - &later {request: "GET /keyed?since_id=1", reply: {body: {message: Try later}}}
      - *later
    exit: 8
    result: *two
    error: Try later

  - name: nor is the first page again, from a server that heeds the input
    run: numbered list --page-all
    exchanges:
      - {request: GET /numbered, reply: {body: *two}}
      - {request: "GET /numbered?page=2", reply: {body: *two}}
      - {request: "GET /numbered?page=1000002", reply: {body: []}}
    exit: 8
    error: the same page again

  - name: a cursor in a header whose name says nothing
    run: odd list --page-all
    exchanges:
      - {request: GET /odd, reply: {body: [a, b], headers: {x-blip: c-2}}}
      - {request: "GET /odd?zorp=c-2", reply: {body: [c]}}
    result: [a, b, c]
