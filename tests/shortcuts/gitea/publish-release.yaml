- name: makes a draft, uploads each file and then publishes
  run: repos +publish-release --owner o --repo r --tag v1 --notes Faster --file a.txt --file b.txt
  files: {a.txt: hello, b.txt: goodbye}
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r}
      reply: {status: 200, body: {default_branch: main}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases, body: {tag_name: v1, target_commitish: main, name: v1, body: Faster, draft: true}}
      reply: {status: 201, body: {id: 9, tag_name: v1, draft: true, assets: []}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases/9/assets, query: {name: a.txt}, contains: ['name="attachment"', hello]}
      reply: {status: 201, body: {id: 1, name: a.txt}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases/9/assets, query: {name: b.txt}, contains: [goodbye]}
      reply: {status: 201, body: {id: 2, name: b.txt}}
    - request: {method: PATCH, path: /api/v1/repos/o/r/releases/9, body: {draft: false}}
      reply:
        status: 200
        body:
          id: 9
          tag_name: v1
          draft: false
          html_url: https://git.example/v1
          assets:
            - {name: a.txt, size: 5, browser_download_url: "https://git.example/v1/a.txt"}
            - {name: b.txt, size: 7, browser_download_url: "https://git.example/v1/b.txt"}
  result:
    id: 9
    tag: v1
    draft: false
    url: https://git.example/v1
    files:
      - {name: a.txt, size: 5, url: "https://git.example/v1/a.txt"}
      - {name: b.txt, size: 7, url: "https://git.example/v1/b.txt"}

- name: a draft is left unpublished
  run: repos +publish-release --owner o --repo r --tag v2 --title Two --target next --prerelease --draft --file a.txt
  files: {a.txt: hello}
  exchanges:
    - request:
        method: POST
        path: /api/v1/repos/o/r/releases
        body: {tag_name: v2, target_commitish: next, name: Two, prerelease: true, draft: true}
      reply: {status: 201, body: {id: 9, tag_name: v2, draft: true, html_url: "https://git.example/v2", assets: []}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases/9/assets, query: {name: a.txt}}
      reply: {status: 201, body: {id: 1, name: a.txt, size: 5, browser_download_url: "https://git.example/v2/a.txt"}}
  result:
    id: 9
    tag: v2
    draft: true
    url: https://git.example/v2
    files: [{name: a.txt, size: 5, url: "https://git.example/v2/a.txt"}]

- name: a refused upload deletes the draft, and the earlier upload with it
  run: repos +publish-release --owner o --repo r --tag v1 --file a.txt --file b.txt
  files: {a.txt: hello, b.txt: goodbye}
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r}
      reply: {status: 200, body: {default_branch: main}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases}
      reply: {status: 201, body: {id: 9}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases/9/assets}
      reply: {status: 201, body: {id: 1}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases/9/assets}
      reply: {status: 422, body: {message: This file is not allowed}}
    - request: {method: DELETE, path: /api/v1/repos/o/r/releases/9}
      reply: {status: 204}
  exit: 2
  error: This file is not allowed

- name: a draft that cannot be deleted is reported as left behind
  run: repos +publish-release --owner o --repo r --tag v1 --file a.txt
  files: {a.txt: hello}
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r}
      reply: {status: 200, body: {default_branch: main}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases}
      reply: {status: 201, body: {id: 9}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases/9/assets}
      reply: {status: 422, body: {message: This file is not allowed}}
    - request: {method: DELETE, path: /api/v1/repos/o/r/releases/9}
      reply: {status: 403, body: {message: Forbidden}}
  exit: 8

- name: two files of one name are refused before anything is made
  run: repos +publish-release --owner o --repo r --tag v1 --file a.txt --file ./a.txt
  files: {a.txt: hello}
  exchanges: []
  exit: 2
  error: two files have the same name

- name: a tag that has a release already is a conflict, and that release is left alone
  run: repos +publish-release --owner o --repo r --tag v1
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r}
      reply: {status: 200, body: {default_branch: main}}
    - request: {method: POST, path: /api/v1/repos/o/r/releases}
      reply: {status: 409, body: {message: Release is has no Tag}}
  exit: 5
  error: already_exists

- name: under --if-not-exists, such a tag ends the shortcut with nothing uploaded
  run: repos +publish-release --owner o --repo r --tag v1 --file a.txt --if-not-exists
  files: {a.txt: hello}
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r}
      reply: {status: 200, body: {default_branch: main}}
    - request: {method: GET, path: /api/v1/repos/o/r/releases}
      reply: {status: 200, body: []}
    - request: {method: GET, path: /api/v1/repos/o/r/releases}
      reply: {status: 200, body: []}
    - request: {method: POST, path: /api/v1/repos/o/r/releases}
      reply: {status: 409, body: {message: Release is has no Tag}}
  error: skipped
