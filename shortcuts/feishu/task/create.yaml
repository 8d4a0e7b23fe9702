summary: Create a task, with a due date and an assignee
keywords: [todo, add, 创建任务, 待办]
flags:
  summary: {min: 1, max: 3000, help: "The title. Required, here or in --data"}
  description: {max: 3000, help: The details}
  assignee: {pattern: ^ou_, help: The assignee's open id}
  due: {type: time, help: "When it is due. A day, such as 2027-03-05 or +2d, makes it all-day"}
  tasklist-id: {help: "The task list to put it in: an id or a link"}
steps:
  - id: created
    call: task.tasks.create
    params: {user_id_type: '"open_id"'}
    body:
      summary: $flags.summary
      description: $flags.description
      due: '$flags.due | values |= {timestamp: (.unix * 1000 | tostring), is_all_day: (.has_time | not)}'
      members: '$flags.assignee | values |= [{id: ., role: "assignee", type: "user"}]'
      tasklists: '$flags.tasklist_id | values |= [{tasklist_guid: (capture("[?&]guid=(?<guid>[^&#]+)").guid // .)}]'
result: $steps.created.data.task | {guid, url} | (.url | values) |= split("&")[0]
examples:
  - --summary "Write the release notes" --due +2d
  - --summary "Review the design" --assignee ou_8b3e6d2f --due "2027-03-05 18:00"
