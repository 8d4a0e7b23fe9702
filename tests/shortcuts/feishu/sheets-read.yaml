- name: a range is read from the named sheet
  run: sheets +read --spreadsheet-token Book1 --sheet-id s1 --range A1:B2 --value-render-option Formula
  exchanges:
    - request:
        method: GET
        path: /open-apis/sheets/v2/spreadsheets/Book1/values/s1!A1:B2
        query: {valueRenderOption: Formula}
      reply: &cells {body: {code: 0, data: {revision: 3, valueRange: {range: 's1!A1:B2', values: [[a, 1], [b, null]]}}}}
  result: &result {range: 's1!A1:B2', revision: 3, values: [[a, 1], [b, null]]}

- name: a link names the spreadsheet and the sheet, and one cell gets both corners
  run: sheets +read --url 'https://example.feishu.cn/sheets/Book1?sheet=s2' --range C3
  exchanges:
    - {request: {method: GET, path: '/open-apis/sheets/v2/spreadsheets/Book1/values/s2!C3:C3'}, reply: *cells}
  result: *result

- name: a range may name its sheet
  run: sheets +read --url 'https://example.feishu.cn/sheets/Book1?sheet=s2' --range 's3!A:B'
  exchanges:
    - {request: {method: GET, path: '/open-apis/sheets/v2/spreadsheets/Book1/values/s3!A:B'}, reply: *cells}
  result: *result

- name: with no sheet or range, all of the first sheet is read
  run: sheets +read --spreadsheet-token Book1
  exchanges:
    - request: {method: GET, path: /open-apis/sheets/v3/spreadsheets/Book1/sheets/query}
      reply: {body: {code: 0, data: {sheets: [{sheet_id: s1}, {sheet_id: s2}]}}}
    - {request: {method: GET, path: /open-apis/sheets/v2/spreadsheets/Book1/values/s1}, reply: *cells}
  result: *result

- name: two different sheets are refused
  run: sheets +read --spreadsheet-token Book1 --sheet-id s1 --range 's2!A1:B2'
  exchanges: []
  exit: 2
  error: different sheets
