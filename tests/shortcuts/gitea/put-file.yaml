- name: creates a missing file, in Base64
  run: repos +put-file --owner o --repo r --path a.md --from-file content=a.txt --message Add
  files: {a.txt: hello}
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/contents/a.md}
      reply: {status: 404, body: {message: not found}}
    - request: {method: POST, path: /api/v1/repos/o/r/contents/a.md, body: {content: aGVsbG8=, message: Add}}
      reply: {status: 201, body: {content: {path: a.md, sha: b1, html_url: u}, commit: {sha: c1}}}
  result: {action: created, path: a.md, sha: b1, url: u, commit: c1}

- name: replaces the version that it read
  run: repos +put-file --owner o --repo r --path a.md --content bye --branch next
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/contents/a.md, query: {ref: next}}
      reply: {status: 200, body: {path: a.md, sha: b1, content: aGVsbG8=}}
    - request: {method: PUT, path: /api/v1/repos/o/r/contents/a.md, body: {content: Ynll, branch: next, sha: b1}}
      reply: {status: 200, body: {content: {path: a.md, sha: b2, html_url: u}, commit: {sha: c2}}}
  result: {action: updated, path: a.md, sha: b2, url: u, commit: c2}

- name: the same content makes no commit
  run: repos +put-file --owner o --repo r --path a.md --content hello
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/contents/a.md}
      reply: {status: 200, body: {path: a.md, sha: b1, html_url: u, content: aGVsbG8=}}
  result: {action: unchanged, path: a.md, sha: b1, url: u, commit: null}

- name: refuses a folder
  run: repos +put-file --owner o --repo r --path docs --content hello
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/contents/docs}
      reply: {status: 200, body: [{path: docs/a.md}]}
  exit: 2
  error: folder
