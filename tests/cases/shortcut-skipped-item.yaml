about: Under --if-not-exists, an item of a `for-each` that exists already does not end the shortcut.
apis:
  t:
    paths: {/labels: {post: {}}, /notes: {post: {}}, /mails: {post: {}}}
shortcuts:
  t/labels/set-up:
    summary: Make labels, and tell people
    steps:
      - {call: labels.create, for-each: '["a"]', body: {name: $item}}
      - {call: notes.create}
      - {call: mails.create}
cases:
  - name: every later step is still sent
    run: labels +set-up --if-not-exists
    exchanges:
      - {request: {method: POST, path: /labels}, reply: {status: 409, body: {message: It already exists}}}
      - {request: {method: POST, path: /notes}, reply: {body: {id: 1}}}
      - {request: {method: POST, path: /mails}, reply: {body: {id: 2}}}
    result: {id: 2}
    error: skipped
