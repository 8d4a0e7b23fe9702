- name: a day is sorted, in local time, without cancelled events or attendees
  run: calendar +agenda --start 2027-03-01
  exchanges:
    - request:
        method: GET
        path: &view /open-apis/calendar/v4/calendars/primary/events/instance_view
        query: {start_time: '1803830400', end_time: '1803916799'}
      reply:
        body:
          code: 0
          data:
            items:
              - event_id: late
                summary: Review
                status: confirmed
                attendees: [{user_id: ou_a}]
                start_time: {timestamp: '1803880800', timezone: Asia/Shanghai}
                end_time: {timestamp: '1803884400', timezone: Asia/Shanghai}
              - {event_id: gone, status: cancelled}
              - {event_id: early, start_time: {timestamp: '1803862800'}, end_time: {timestamp: '1803864600'}}
  result:
    - event_id: early
      start_time: {datetime: '2027-03-01T09:00:00+08:00'}
      end_time: {datetime: '2027-03-01T09:30:00+08:00'}
      start: '2027-03-01T09:00:00+08:00'
      end: '2027-03-01T09:30:00+08:00'
    - event_id: late
      summary: Review
      start_time: {datetime: '2027-03-01T14:00:00+08:00', timezone: Asia/Shanghai}
      end_time: {datetime: '2027-03-01T15:00:00+08:00', timezone: Asia/Shanghai}
      start: '2027-03-01T14:00:00+08:00'
      end: '2027-03-01T15:00:00+08:00'

- name: with no flags it asks for today, and a day with no events is an empty list
  run: calendar +agenda
  exchanges:
    - request: {method: GET, path: *view, query: {start_time: '*', end_time: '*'}}
      reply: &nothing {body: {code: 0, data: {}}}
  result: []

- name: all-day events sort by their date and end on their last day
  run: calendar +agenda --start 2027-03-01 --end 2027-03-02 --calendar-id team
  exchanges:
    - request:
        method: GET
        path: /open-apis/calendar/v4/calendars/team/events/instance_view
        query: {start_time: '1803830400', end_time: '1804003199'}
      reply:
        body:
          code: 0
          data:
            items:
              - {event_id: holiday, start_time: {date: '2027-03-02'}, end_time: {date: '2027-03-03'}}
              - {event_id: call, start_time: {timestamp: '1803862800'}, end_time: {timestamp: '1803864600'}}
              - {event_id: trip, start_time: {date: '2027-02-26'}, end_time: {date: '2027-03-02'}}
  result:
    - {event_id: trip, start_time: {date: '2027-02-26'}, end_time: {date: '2027-03-01'}, start: '2027-02-26', end: '2027-03-01'}
    - event_id: call
      start_time: {datetime: '2027-03-01T09:00:00+08:00'}
      end_time: {datetime: '2027-03-01T09:30:00+08:00'}
      start: '2027-03-01T09:00:00+08:00'
      end: '2027-03-01T09:30:00+08:00'
    - {event_id: holiday, start_time: {date: '2027-03-02'}, end_time: {date: '2027-03-02'}, start: '2027-03-02', end: '2027-03-02'}

- name: an event with no times comes first, and an empty timestamp or date counts as absent
  run: calendar +agenda --jq 'map([.event_id, .start, .end])'
  exchanges:
    - request: {method: GET, path: *view}
      reply:
        body:
          code: 0
          data:
            items:
              - {event_id: call, start_time: {date: '', timestamp: '1803862800'}, end_time: {date: '', timestamp: '1803864600'}}
              - {event_id: leave, start_time: {date: '2027-03-01', timestamp: ''}, end_time: {date: '2027-03-02', timestamp: ''}}
              - {event_id: private}
  result:
    - [private, null, null]
    - [leave, '2027-03-01', '2027-03-01']
    - [call, '2027-03-01T09:00:00+08:00', '2027-03-01T09:30:00+08:00']

- name: a start with a clock time and no end runs to the end of that day
  run: calendar +agenda --start '2027-03-01 14:00'
  exchanges:
    - request: {method: GET, path: *view, query: {start_time: '1803880800', end_time: '1803916799'}}
      reply: *nothing
  result: []

- name: a year is read in windows under 40 days, and an event in two of them appears once
  run: calendar +agenda --start 2027-01-01 --end 2027-12-31 --jq 'map([.event_id, .start])'
  exchanges:
    - request: {method: GET, path: *view, query: {start_time: '1798732800', end_time: '1802102399'}}
      reply: &leave
        body: {code: 0, data: {items: [{event_id: leave, start_time: {date: '2027-02-05'}, end_time: {date: '2027-02-13'}}]}}
    - request: {method: GET, path: *view, query: {start_time: '1802102400', end_time: '1805471999'}}
      reply: *leave
    - request: {method: GET, path: *view, query: {start_time: '1805472000', end_time: '1808841599'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1808841600', end_time: '1812211199'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1812211200', end_time: '1815580799'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1815580800', end_time: '1818950399'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1818950400', end_time: '1822319999'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1822320000', end_time: '1825689599'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1825689600', end_time: '1829059199'}}
      reply: *nothing
    - request: {method: GET, path: *view, query: {start_time: '1829059200', end_time: '1830268799'}}
      reply: *nothing
  result: [[leave, '2027-02-05']]

- name: a window with too many events is halved, and occurrences of one event are all kept
  run: calendar +agenda --start 2027-03-01 --end 2027-03-02 --jq 'map(.start)'
  exchanges:
    - request: {method: GET, path: *view, query: {start_time: '1803830400', end_time: '1804003199'}}
      reply: {status: 400, body: {code: 193104, msg: too many instances}}
    - request: {method: GET, path: *view, query: {start_time: '1803830400', end_time: '1803916799'}}
      reply:
        body:
          code: 0
          data: {items: [{event_id: daily, start_time: {timestamp: '1803862800'}, end_time: {timestamp: '1803864600'}}]}
    - request: {method: GET, path: *view, query: {start_time: '1803916800', end_time: '1804003199'}}
      reply:
        body:
          code: 0
          data: {items: [{event_id: daily, start_time: {timestamp: '1803949200'}, end_time: {timestamp: '1803951000'}}]}
  result: ['2027-03-01T09:00:00+08:00', '2027-03-02T09:00:00+08:00']

- name: the day that the clocks go forward has 23 hours and two offsets
  run: calendar +agenda --start 2027-03-14 --jq 'map([.start, .end])'
  env: {TZ: America/New_York}
  exchanges:
    - request: {method: GET, path: *view, query: {start_time: '1805000400', end_time: '1805083199'}}
      reply:
        body:
          code: 0
          data:
            items:
              - {event_id: night, start_time: {timestamp: '1805005800'}, end_time: {timestamp: '1805009400'}}
              - {event_id: sunday, start_time: {date: '2027-03-14'}, end_time: {date: '2027-03-15'}}
  result: [['2027-03-14', '2027-03-14'], ['2027-03-14T01:30:00-05:00', '2027-03-14T03:30:00-04:00']]

- name: a mock day falls on the date asked for, in any zone
  run: calendar +agenda --start 2028-07-04 --mock --jq 'map(.start)'
  env: {TZ: America/New_York}
  exchanges: []
  result: ['2028-07-04T09:30:00-04:00', '2028-07-04T11:00:00-04:00', '2028-07-04T14:00:00-04:00', '2028-07-04T16:30:00-04:00']
  error: mock

- name: an end before the start is refused
  run: calendar +agenda --start 2027-03-02 --end 2027-03-01
  exchanges: []
  exit: 2
  error: --end is before --start

- name: the bot's calendar is not shown when nobody is logged in
  run: calendar +agenda
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges: []
  exit: 4

- name: the bot's calendar is shown when asked for
  run: calendar +agenda --as bot
  env: {OCLI_FEISHU_TOKEN: '', OCLI_FEISHU_CLIENT_ID: cli_a, OCLI_FEISHU_CLIENT_SECRET: secret}
  exchanges:
    - request: {method: POST, path: /open-apis/auth/v3/tenant_access_token/internal, body: {app_id: cli_a, app_secret: secret}}
      reply: {body: {code: 0, tenant_access_token: t-bot, expire: 7200}}
    - request: {method: GET, path: *view}
      reply: *nothing
  result: []

- name: an error inside HTTP 200 has its own exit code
  run: calendar +agenda
  exchanges:
    - request: {method: GET, path: *view}
      reply: {body: {code: 99991679, msg: scope missing, error: {permission_violations: [{subject: 'calendar:calendar.event:read'}]}}}
  exit: 4
  error: calendar:calendar.event:read
