summary: Read cells from a spreadsheet
keywords: [values, range, 读取表格, 单元格]
flags:
  url: {pattern: '/sheets/\w', help: The spreadsheet's link}
  spreadsheet-token: {help: The spreadsheet's token}
  sheet-id: {help: "The sheet (default: the one in --range or --url, else the first)"}
  range: {help: "Cells such as A1:C9 or SHEET_ID!A1:C9 (default: the whole sheet)"}
  value-render-option: {enum: [ToString, FormattedValue, Formula, UnformattedValue], help: How values are given}
exactly-one-of: [[url, spreadsheet-token]]
define: |
  def token: $flags.spreadsheet_token // ($flags.url | capture("/sheets/(?<token>\\w+)").token);
  def parts: $flags.range // "" | split("!");
  def sheet: (parts | select(length > 1)[0]) // $flags.sheet_id
    // ($flags.url // "" | capture("[?&]sheet=(?<id>\\w+)").id) // null;
  # Feishu wants both corners, even of one cell.
  def cells: parts | last | values | select(. != "") | if contains(":") then . else "\(.):\(.)" end;
  def target: [sheet // $steps.sheets.data.sheets[0].sheet_id, cells] | join("!");
checks:
  - assert: $flags.sheet_id == null or $flags.sheet_id == sheet
    message: --range and --sheet-id name different sheets
steps:
  - id: sheets
    call: sheets.sheets.list
    when: sheet == null
    params: {spreadsheet_token: token}
  - id: read
    call: sheets.values.get
    params: {spreadsheet_token: token, range: target, valueRenderOption: $flags.value_render_option}
result: '$steps.read.data | {range: .valueRange.range, revision, values: (.valueRange.values // [])}'
rows: values
examples:
  - --url https://example.feishu.cn/sheets/Sh6Ks2PdVhM9tXt4QbNc8RwLnJg
  - --spreadsheet-token Sh6Ks2PdVhM9tXt4QbNc8RwLnJg --sheet-id a1b2c3 --range A1:C3
