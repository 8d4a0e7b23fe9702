summary: Add rows after the data in a sheet
keywords: [insert, values, 追加数据, 写入表格]
flags:
  url: {pattern: '/sheets/\w', help: The spreadsheet's link}
  spreadsheet-token: {help: The spreadsheet's token}
  sheet-id: {help: "The sheet (default: the one in --range or --url, else the first)"}
  range: {help: "Where the data is, such as A:C or SHEET_ID!A1:C9 (default: the whole sheet)"}
  values: {type: json, required: true, help: "The rows, as an array of arrays"}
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
  - assert: $flags.values | type == "array" and length > 0 and length <= 5000 and all(type == "array" and length <= 100)
    message: --values must be 1 to 5000 rows, each an array of at most 100 cells
steps:
  - id: sheets
    call: sheets.sheets.list
    when: sheet == null
    params: {spreadsheet_token: token}
  - id: appended
    call: sheets.values.append
    # Feishu's default would write over whatever lies below the first gap.
    params: {spreadsheet_token: token, insertDataOption: '"INSERT_ROWS"'}
    body: {valueRange: {range: target, values: $flags.values}}
result: '$steps.appended.data.updates | {updated_range: .updatedRange, updated_rows: .updatedRows}'
examples:
  - --spreadsheet-token Sh6Ks2PdVhM9tXt4QbNc8RwLnJg --values '[["West",64,1920]]'
