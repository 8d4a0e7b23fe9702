- name: with no user it looks up the caller, and gives local times
  run: calendar +freebusy --start 2027-03-01
  exchanges:
    - request: {method: GET, path: /open-apis/authen/v1/user_info}
      reply: {body: {code: 0, data: {open_id: ou_me}}}
    - request:
        method: POST
        path: &list /open-apis/calendar/v4/freebusy/list
        body: {time_min: '2027-03-01T00:00:00+08:00', time_max: '2027-03-01T23:59:59+08:00', user_id: ou_me, need_rsvp_status: true}
      reply:
        body:
          code: 0
          data: {freebusy_list: [{start_time: '2027-03-01T06:00:00Z', end_time: '2027-03-01T07:00:00Z', rsvp_status: accept}]}
  result: [{start_time: '2027-03-01T14:00:00+08:00', end_time: '2027-03-01T15:00:00+08:00', rsvp_status: accept}]

- name: a range over 90 days is read in parts
  run: calendar +freebusy --user-id ou_a --start 2027-01-01 --end 2027-04-30
  exchanges:
    - request:
        method: POST
        path: *list
        body: {time_min: '2027-01-01T00:00:00+08:00', time_max: '2027-03-31T23:59:59+08:00', user_id: ou_a, need_rsvp_status: true}
      reply: &night
        body: {code: 0, data: {freebusy_list: [{start_time: '2027-03-31T15:00:00Z', end_time: '2027-03-31T17:00:00Z'}]}}
    - request:
        method: POST
        path: *list
        body: {time_min: '2027-04-01T00:00:00+08:00', time_max: '2027-04-30T23:59:59+08:00', user_id: ou_a, need_rsvp_status: true}
      reply: *night
  result: [{start_time: '2027-03-31T23:00:00+08:00', end_time: '2027-04-01T01:00:00+08:00'}]

- name: the day that the clocks go back has two offsets
  run: calendar +freebusy --user-id ou_a --start 2027-11-07
  env: {TZ: America/New_York}
  exchanges:
    - request:
        method: POST
        path: *list
        body: {time_min: '2027-11-07T00:00:00-04:00', time_max: '2027-11-07T23:59:59-05:00', user_id: ou_a, need_rsvp_status: true}
      reply: {body: {code: 0, data: {}}}
  result: []

- name: the bot must name a person
  run: calendar +freebusy --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges: []
  exit: 2
  error: --user-id

- name: an end before the start is refused
  run: calendar +freebusy --start 2027-03-02 --end 2027-03-01
  exchanges: []
  exit: 2
  error: --end is before --start
