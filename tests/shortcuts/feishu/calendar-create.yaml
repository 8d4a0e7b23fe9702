- name: an event without attendees is one call, with an idempotency key
  run: calendar +create --summary Review --description Slides --start '2027-03-01 14:00' --end '2027-03-01 15:00'
  exchanges:
    - request:
        method: POST
        path: &events /open-apis/calendar/v4/calendars/primary/events
        query: {idempotency_key: '*'}
        body:
          summary: Review
          description: Slides
          start_time: {timestamp: '1803880800'}
          end_time: {timestamp: '1803884400'}
          attendee_ability: can_modify_event
          free_busy_status: busy
          vchat: {vc_type: vc}
          reminders: [{minutes: 5}]
      reply: &created {body: {code: 0, data: {event: {event_id: ev1}}}}
  result: &review {event_id: ev1, summary: Review, start: '2027-03-01T14:00:00+08:00', end: '2027-03-01T15:00:00+08:00'}

- name: two bare dates make an all-day event with an exclusive end
  run: calendar +create --summary Offsite --start 2027-03-30 --end 2027-03-31
  exchanges:
    - request:
        method: POST
        path: *events
        body:
          summary: Offsite
          start_time: {date: '2027-03-30'}
          end_time: {date: '2027-04-01'}
          attendee_ability: can_modify_event
          free_busy_status: busy
          vchat: {vc_type: vc}
          reminders: [{minutes: 5}]
      reply: *created
  result: {event_id: ev1, summary: Offsite, start: '2027-03-30', end: '2027-03-31'}

- name: a recurring event carries the local zone, so it keeps its hour when the clocks change
  run: calendar +create --summary Sync --start '2027-03-08 09:00' --end '2027-03-08 09:30' --rrule FREQ=WEEKLY
  env: {TZ: America/New_York}
  exchanges:
    - request:
        method: POST
        path: *events
        body:
          summary: Sync
          start_time: {timestamp: '1804514400', timezone: America/New_York}
          end_time: {timestamp: '1804516200', timezone: America/New_York}
          recurrence: FREQ=WEEKLY
          attendee_ability: can_modify_event
          free_busy_status: busy
          vchat: {vc_type: vc}
          reminders: [{minutes: 5}]
      reply: *created
  result: {event_id: ev1, summary: Sync, start: '2027-03-08T09:00:00-05:00', end: '2027-03-08T09:30:00-05:00'}

- name: attendees are typed by prefix and sent once each, with the caller
  run: >-
    calendar +create --summary Review --start '2027-03-01 14:00' --end '2027-03-01 15:00'
    --attendee-ids ou_a,oc_team,omm_room,ou_a
  exchanges:
    - &me
      request: {method: GET, path: /open-apis/authen/v1/user_info}
      reply: {body: {code: 0, data: {open_id: ou_me}}}
    - &create {request: {method: POST, path: *events}, reply: *created}
    - request:
        method: POST
        path: &attendees /open-apis/calendar/v4/calendars/primary/events/ev1/attendees
        query: {user_id_type: open_id}
        body:
          attendees:
            - {type: chat, chat_id: oc_team}
            - {type: resource, room_id: omm_room}
            - {type: user, user_id: ou_a}
            - {type: user, user_id: ou_me}
          need_notification: true
      reply: &done {body: {code: 0, data: {}}}
  result: *review

- name: the bot does not invite itself
  run: calendar +create --summary Review --start '2027-03-01 14:00' --end '2027-03-01 15:00' --attendee-ids ou_a --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges:
    - request: {method: POST, path: /open-apis/auth/v3/tenant_access_token/internal, body: {app_id: cli_a, app_secret: secret}}
      reply: {body: {code: 0, tenant_access_token: t-bot, expire: 7200}}
    - *create
    - request: {method: POST, path: *attendees, body: {attendees: [{type: user, user_id: ou_a}], need_notification: true}}
      reply: *done
  result: *review

- name: the event is deleted quietly when the invitations fail
  run: calendar +create --start '2027-03-01 14:00' --end '2027-03-01 15:00' --attendee-ids ou_a
  exchanges:
    - *me
    - *create
    - &refused
      request: {method: POST, path: *attendees}
      reply: {status: 403, body: {code: 194002, msg: may not invite}}
    - request: &delete
        method: DELETE
        path: /open-apis/calendar/v4/calendars/primary/events/ev1
        query: {need_notification: 'false'}
      reply: *done
  exit: 4
  error: may not invite

- name: an event that cannot be deleted again is named
  run: calendar +create --start '2027-03-01 14:00' --end '2027-03-01 15:00' --attendee-ids ou_a
  exchanges:
    - *me
    - *create
    - *refused
    - request: *delete
      reply: {status: 403, body: {code: 193002, msg: may not delete}}
  exit: 8
  error: ev1

- name: an id of an unknown kind is refused before the event is made
  run: calendar +create --start '2027-03-01 14:00' --end '2027-03-01 15:00' --attendee-ids ou_a,alice
  exchanges: []
  exit: 2
  error: attendee-ids

- name: an end that is not later than the start is refused
  run: calendar +create --start '2027-03-01 14:00' --end '2027-03-01 14:00'
  exchanges: []
  exit: 2
  error: --end must be later

- name: a clock time that daylight saving skips is refused
  run: calendar +create --start '2027-03-14 02:30' --end '2027-03-14 04:00'
  env: {TZ: America/New_York}
  exchanges: []
  exit: 2
  error: --start
