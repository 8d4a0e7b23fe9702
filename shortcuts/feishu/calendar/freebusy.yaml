summary: Show when a person is busy
keywords: [free, availability, 忙闲, 空闲]
identity: user
flags:
  start: {type: time, default: today, help: The first day or time}
  end: {type: time, end-of-day: true, help: "The last day or time (default: the end of the start's day)"}
  user-id: {pattern: ^ou_, help: "The person's open id (default: you)"}
checks:
  - assert: $flags.end == null or $flags.end.unix >= $flags.start.unix
    message: --end is before --start
  - assert: $flags.user_id != null or $identity == "user"
    message: The bot must say whose time to look at, with --user-id
steps:
  - id: me
    call: contact.users.me
    when: $flags.user_id == null
  - id: busy
    call: calendar.freebusy.list
    # Feishu answers for at most 90 days at a time.
    for-each: windows($flags.start.unix; $flags.end.unix // ($flags.start.unix | day_end); 90 * 86400)
    body:
      time_min: $item.start | to_rfc3339
      time_max: $item.end | to_rfc3339
      user_id: $flags.user_id // $steps.me.data.open_id
      need_rsvp_status: true
    mock: (.data.freebusy_list[] | .start_time, .end_time) |= "\($item.start | to_date) \(.[11:16])"
result: |
  [$steps.busy[].data.freebusy_list[]? | (.start_time, .end_time) |= to_unix]
  | unique_by([.start_time, .end_time, .rsvp_status])
  | map((.start_time, .end_time) |= to_rfc3339)
columns: [start_time, end_time, rsvp_status]
examples:
  - ""
  - --user-id ou_8b3e6d2f --start 2027-03-01 --end 2027-03-05
