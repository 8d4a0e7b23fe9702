summary: List your tasks, by state, title or due date
keywords: [todo, mine, 我的任务, 待办]
identity: user-only
flags:
  complete: {type: boolean, help: "Only finished tasks, or with =false only open ones"}
  query: {help: "A whole title, or failing that a part of one"}
  created-at: {type: time, aliases: [created_at], help: Created at or after this day or time}
  due-start: {type: time, help: Due at or after this day or time}
  due-end: {type: time, end-of-day: true, help: Due at or before this day or time}
  page-token: {help: Where in Feishu's list to start}
checks:
  - assert: $flags.due_end == null or $flags.due_end.unix >= $flags.due_start.unix
    message: --due-end is before --due-start
steps:
  - id: tasks
    call: task.tasks.list
    page-all: true
    params: {type: '"my_tasks"', completed: $flags.complete, page_size: 50, page_token: $flags.page_token}
# Feishu filters only by state, so the rest is done here. A time that is not set comes as "0".
result: |
  def seconds: . // 0 | tonumber / 1000 | floor | if . > 0 then . else null end;
  def within($from; $to): ($from == null and $to == null)
    or (. != null and . >= $from.unix and ($to == null or . <= $to.unix));
  $steps.tasks
  | map({guid, summary, url, created_at, due_at: .due.timestamp, completed_at}
    | (.created_at, .due_at, .completed_at) |= seconds
    | select((.created_at | within($flags.created_at; null)) and (.due_at | within($flags.due_start; $flags.due_end)))
    | (.created_at, .due_at, .completed_at | values) |= to_rfc3339
    | (.url | values) |= split("&")[0])
  | if $flags.query == null then .
    elif any(.summary == $flags.query) then map(select(.summary == $flags.query))
    else map(select(.summary | contains($flags.query))) end
  | {items: .}
rows: items
columns: [summary, due_at, completed_at, guid]
examples:
  - ""
  - --complete=false --query notes
  - --due-start 2027-03-01 --due-end 2027-03-07
