- name: shows the latest release with its files
  run: repos +release --owner o --repo r
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/releases/latest}
      reply:
        status: 200
        body:
          id: 9
          tag_name: v1.2.0
          name: Spring
          draft: false
          prerelease: false
          published_at: "2027-02-01T10:00:00Z"
          html_url: https://git.example/o/r/releases/tag/v1.2.0
          body: Faster.
          assets: [{id: 4, name: tool.zip, size: 2048, download_count: 31, browser_download_url: "https://git.example/tool.zip"}]
  result:
    id: 9
    tag: v1.2.0
    name: Spring
    draft: false
    prerelease: false
    published_at: "2027-02-01T10:00:00Z"
    url: https://git.example/o/r/releases/tag/v1.2.0
    notes: Faster.
    files: [{id: 4, name: tool.zip, size: 2048, downloads: 31, url: "https://git.example/tool.zip"}]

- name: a tag chooses another release
  run: repos +release --owner o --repo r --tag v1.0.0 --jq '[.tag, .files]'
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/releases/tags/v1.0.0}
      reply: {status: 200, body: {id: 2, tag_name: v1.0.0, assets: []}}
  result: [v1.0.0, []]

- name: a repository with no release is not found
  run: repos +release --owner o --repo r
  exchanges:
    - request: {method: GET, path: /api/v1/repos/o/r/releases/latest}
      reply: {status: 404, body: {message: Not Found}}
  exit: 3
