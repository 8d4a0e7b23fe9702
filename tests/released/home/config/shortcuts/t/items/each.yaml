summary: Make a copy of each item
steps:
  - {id: all, call: items.list}
  - {call: items.create, for-each: $steps.all, body: {name: $item.name}}
