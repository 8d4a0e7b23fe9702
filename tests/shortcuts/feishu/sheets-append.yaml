- name: rows are inserted, never written over others
  run: sheets +append --spreadsheet-token Book1 --range 's1!A:B' --values '[["c",3]]'
  exchanges:
    - request:
        method: POST
        path: &append /open-apis/sheets/v2/spreadsheets/Book1/values_append
        query: {insertDataOption: INSERT_ROWS}
        body: {valueRange: {range: 's1!A:B', values: [[c, 3]]}}
      reply: &appended {body: {code: 0, data: {updates: {updatedRange: 's1!A3:B3', updatedRows: 1}}}}
  result: &result {updated_range: 's1!A3:B3', updated_rows: 1}

- name: with no sheet, the rows go to the first
  run: sheets +append --url https://example.feishu.cn/sheets/Book1 --values '[["c",3]]'
  exchanges:
    - request: {method: GET, path: /open-apis/sheets/v3/spreadsheets/Book1/sheets/query}
      reply: {body: {code: 0, data: {sheets: [{sheet_id: s1}]}}}
    - {request: {method: POST, path: *append, body: {valueRange: {range: s1, values: [[c, 3]]}}}, reply: *appended}
  result: *result

- name: values that are not rows are refused
  run: sheets +append --spreadsheet-token Book1 --values '["c",3]'
  exchanges: []
  exit: 2
  error: --values must be
