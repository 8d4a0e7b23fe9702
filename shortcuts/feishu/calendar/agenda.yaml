summary: Show the events of a day or a range, in order
keywords: [today, schedule, meetings, 日程, 今天, 安排]
identity: user
flags:
  start: {type: time, default: today, help: The first day or time}
  end: {type: time, end-of-day: true, help: "The last day or time (default: the end of the start's day)"}
  calendar-id: {default: primary, help: The calendar}
checks:
  - assert: $flags.end == null or $flags.end.unix >= $flags.start.unix
    message: --end is before --start
steps:
  - id: views
    call: calendar.events.instance-view
    # Feishu refuses a range of 40 days, and one with over 1000 events.
    for-each: windows($flags.start.unix; $flags.end.unix // ($flags.start.unix | day_end); 39 * 86400)
    split:
      on: [193103, 193104]
      into: |
        (($item.start + $item.end) / 2 | floor) as $mid | [$item + {end: $mid}, $item + {start: ($mid + 1)}]
    params:
      calendar_id: $flags.calendar_id
      start_time: $item.start | tostring
      end_time: $item.end | tostring
    # The example's events, at their clock times (UTC+8), on the day asked for.
    mock: |
      def move: "\($item.start | to_date) \((.timestamp | tonumber + 28800 | todate)[11:16])"
        | {timestamp: (to_unix | tostring), timezone: $zone};
      .data.items |= map((.start_time, .end_time) |= move
        | select((.end_time.timestamp | tonumber) > $item.start and (.start_time.timestamp | tonumber) <= $item.end))
# An event that crosses two windows comes twice. Feishu's all-day end date is exclusive; ours is not.
result: |
  def shown: if .timestamp > "" then {datetime: (.timestamp | to_rfc3339)} + del(.timestamp) end;
  [$steps.views[].data.items // [] | .[] | select(.status != "cancelled")]
  | unique_by([(.start_time | if .date > "" then "\(.date | to_unix)" else .timestamp end), .event_id])
  | map((.start_time | shown) as $from
    | (.end_time | if .date > $from.date then .date |= (to_unix - 1 | to_date) else shown end) as $to
    | del(.status, .attendees)
      + {start_time: $from, end_time: $to, start: ($from.datetime // $from.date), end: ($to.datetime // $to.date)})
columns: [start, end, summary, free_busy_status, self_rsvp_status, event_id]
examples:
  - ""
  - --start tomorrow
  - --start 2027-03-01 --end 2027-03-07
