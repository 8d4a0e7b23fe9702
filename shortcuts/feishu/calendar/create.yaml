summary: Create an event with a video meeting, and invite people, chats and rooms
keywords: [schedule, meeting, book, 创建日程, 约会议]
identity: user
flags:
  summary: {max: 1000, help: The title}
  start: {type: time, required: true, help: The start. Two bare dates make an all-day event}
  end: {type: time, required: true, end-of-day: true, help: "The end, or the last day"}
  description: {max: 40960, help: The details}
  attendee-ids: {type: list, pattern: "^(ou|oc|omm)_", max: 999, help: "People (ou_), chats (oc_) and rooms (omm_)"}
  rrule: {max: 2000, help: "How it repeats, such as FREQ=WEEKLY;BYDAY=MO"}
  calendar-id: {default: primary, help: The calendar}
checks:
  - {assert: $flags.end.unix > $flags.start.unix, message: --end must be later than --start}
define: |
  def all_day: ($flags.start.has_time or $flags.end.has_time) | not;
  # Repeats follow the event's zone, which is Shanghai's unless one is sent.
  def at: {timestamp: (.unix | tostring)} + if $flags.rrule then {timezone: $zone} else {} end;
  def attendee:
    if startswith("oc_") then {type: "chat", chat_id: .}
    elif startswith("omm_") then {type: "resource", room_id: .}
    else {type: "user", user_id: .} end;
steps:
  - id: me
    call: contact.users.me
    when: $flags.attendee_ids != [] and $identity == "user"
  - id: event
    call: calendar.events.create
    params: {calendar_id: $flags.calendar_id}
    body:
      summary: $flags.summary
      description: $flags.description
      start_time: "$flags.start | if all_day then {date} else at end"
      end_time: "$flags.end | if all_day then {date: (.unix + 1 | to_date)} else at end"
      recurrence: $flags.rrule
      attendee_ability: '"can_modify_event"'
      free_busy_status: '"busy"'
      vchat: {vc_type: '"vc"'}
      reminders: [{minutes: 5}]
    undo:
      call: calendar.events.delete
      params: {calendar_id: $flags.calendar_id, event_id: .data.event.event_id, need_notification: false}
  - call: calendar.events.attendees.create
    when: $flags.attendee_ids != []
    params: {calendar_id: $flags.calendar_id, event_id: $steps.event.data.event.event_id, user_id_type: '"open_id"'}
    body:
      attendees: $flags.attendee_ids + [$steps.me.data.open_id | values] | unique | map(attendee)
      need_notification: true
result: |
  def shown: if all_day then .date else .rfc3339 end;
  {event_id: $steps.event.data.event.event_id, summary: $flags.summary,
   start: ($flags.start | shown), end: ($flags.end | shown)}
examples:
  - --summary "Design review" --start "2027-03-01 14:00" --end "2027-03-01 15:00"
  - --summary Sync --start +1h --end +2h --attendee-ids ou_8b3e6d2f,omm_41c7a9e2
  - --summary Offsite --start 2027-03-04 --end 2027-03-05
