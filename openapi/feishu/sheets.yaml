openapi: 3.0.3
info: {title: Feishu sheets, version: '1'}
tags: [{name: sheets, description: Spreadsheets and their cells}]

paths:
  /open-apis/sheets/v3/spreadsheets:
    post:
      operationId: sheets.spreadsheets.create
      summary: Create a spreadsheet
      security: [{user: ['sheets:spreadsheet:create']}, {bot: []}]
      x-ocli-keywords: [创建电子表格]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string, description: The title., example: Sales by region}
                folder_token: {type: string, description: The folder. The root when left out.}
      responses:
        '200':
          description: The spreadsheet.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      spreadsheet:
                        type: object
                        properties:
                          spreadsheet_token: {type: string, example: Sh6Ks2PdVhM9tXt4QbNc8RwLnJg}
                          title: {type: string, example: Sales by region}
                          url:
                            type: string
                            example: https://example.feishu.cn/sheets/Sh6Ks2PdVhM9tXt4QbNc8RwLnJg

  /open-apis/sheets/v3/spreadsheets/{spreadsheet_token}:
    parameters: [{$ref: '#/components/parameters/SpreadsheetToken'}]
    get:
      operationId: sheets.spreadsheets.get
      summary: Get a spreadsheet's title and owner
      security: [{user: ['sheets:spreadsheet.meta:read']}, {bot: []}]
      x-ocli-keywords: [电子表格]
      parameters: [{$ref: api.yaml#/components/parameters/UserIdType}]
      responses:
        '200':
          description: The spreadsheet.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      spreadsheet:
                        type: object
                        properties:
                          token: {type: string, example: Sh6Ks2PdVhM9tXt4QbNc8RwLnJg}
                          title: {type: string, example: Sales by region}
                          owner_id: {type: string, example: ou_5f1c9a7e3b2d48c6a0e4f7b19d3c8a62}
                          url:
                            type: string
                            example: https://example.feishu.cn/sheets/Sh6Ks2PdVhM9tXt4QbNc8RwLnJg
    patch:
      operationId: sheets.spreadsheets.patch
      summary: Rename a spreadsheet
      security: [{user: ['sheets:spreadsheet.meta:write_only']}, {bot: []}]
      x-ocli-keywords: [重命名表格]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {type: string, description: The new title., example: Sales by region}
      responses: {'200': {$ref: api.yaml#/components/responses/Done}}

  /open-apis/sheets/v3/spreadsheets/{spreadsheet_token}/sheets/query:
    parameters: [{$ref: '#/components/parameters/SpreadsheetToken'}]
    get:
      operationId: sheets.sheets.list
      summary: List a spreadsheet's sheets
      security: [{user: ['sheets:spreadsheet:read']}, {bot: []}]
      x-ocli-keywords: [工作表, tabs]
      x-ocli-columns: [sheet_id, title, index, hidden]
      responses:
        '200':
          description: The sheets.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      sheets: {type: array, items: {$ref: '#/components/schemas/Sheet'}}

  /open-apis/sheets/v3/spreadsheets/{spreadsheet_token}/sheets/{sheet_id}:
    parameters:
      - $ref: '#/components/parameters/SpreadsheetToken'
      - $ref: '#/components/parameters/SheetId'
    get:
      operationId: sheets.sheets.get
      summary: Get a sheet's title and size
      security: [{user: ['sheets:spreadsheet:read']}, {bot: []}]
      x-ocli-keywords: [工作表]
      responses:
        '200':
          description: The sheet.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      sheet: {$ref: '#/components/schemas/Sheet'}

  /open-apis/sheets/v3/spreadsheets/{spreadsheet_token}/sheets/{sheet_id}/find:
    parameters:
      - $ref: '#/components/parameters/SpreadsheetToken'
      - $ref: '#/components/parameters/SheetId'
    post:
      operationId: sheets.sheets.find
      summary: Find the cells that hold some text
      security: [{user: ['sheets:spreadsheet:read']}, {bot: []}]
      x-ocli-risk: read
      x-ocli-keywords: [查找单元格]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [find, find_condition]
              properties:
                find: {type: string, description: The text or pattern to find., example: North}
                find_condition: {$ref: '#/components/schemas/FindCondition'}
      responses:
        '200':
          description: The matches.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      find_result: {$ref: '#/components/schemas/Matches'}

  /open-apis/sheets/v3/spreadsheets/{spreadsheet_token}/sheets/{sheet_id}/replace:
    parameters:
      - $ref: '#/components/parameters/SpreadsheetToken'
      - $ref: '#/components/parameters/SheetId'
    post:
      operationId: sheets.sheets.replace
      summary: Replace text in cells
      security: [{user: ['sheets:spreadsheet:write_only']}, {bot: []}]
      x-ocli-keywords: [替换单元格]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [find, find_condition, replacement]
              properties:
                find: {type: string, description: The text or pattern to find., example: North}
                find_condition: {$ref: '#/components/schemas/FindCondition'}
                replacement: {type: string, description: What to put in its place., example: Northeast}
      responses:
        '200':
          description: The cells that changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      replace_result: {$ref: '#/components/schemas/Matches'}

  /open-apis/sheets/v2/spreadsheets/{spreadsheet_token}/values/{range}:
    parameters:
      - $ref: '#/components/parameters/SpreadsheetToken'
      - $ref: '#/components/parameters/Range'
    get:
      operationId: sheets.values.get
      summary: Read a range of cells
      security: [{user: ['sheets:spreadsheet:read']}, {bot: []}]
      x-ocli-keywords: [读取单元格]
      parameters:
        - name: valueRenderOption
          in: query
          description: How values are given.
          schema: {type: string, enum: [ToString, FormattedValue, Formula, UnformattedValue]}
      responses:
        '200':
          description: The cells, at most 10 MB of them.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      revision: {type: integer, example: 12}
                      valueRange:
                        allOf: [{$ref: '#/components/schemas/ValueRange'}]
                        example:
                          range: a1b2c3!A1:C3
                          values: [[Region, Orders, Revenue], [North, 120, 3600], [South, 85, 2550]]

  /open-apis/sheets/v2/spreadsheets/{spreadsheet_token}/values_append:
    parameters: [{$ref: '#/components/parameters/SpreadsheetToken'}]
    post:
      operationId: sheets.values.append
      summary: Add rows after the data in a range
      security: [{user: ['sheets:spreadsheet:write_only']}, {bot: []}]
      x-ocli-keywords: [追加数据]
      parameters:
        - name: insertDataOption
          in: query
          description: Write over the cells that follow, or insert rows for the new ones.
          schema: {type: string, enum: [OVERWRITE, INSERT_ROWS], default: OVERWRITE}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [valueRange]
              properties:
                valueRange: {$ref: '#/components/schemas/ValueRange'}
      responses:
        '200':
          description: What was written.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      tableRange: {type: string, example: 'a1b2c3!A4:C4'}
                      updates:
                        type: object
                        properties:
                          updatedRange: {type: string, example: 'a1b2c3!A4:C4'}
                          updatedRows: {type: integer, example: 1}

  /open-apis/sheets/v2/spreadsheets/{spreadsheet_token}/values:
    parameters: [{$ref: '#/components/parameters/SpreadsheetToken'}]
    put:
      operationId: sheets.values.update
      summary: Write over a range of cells
      security: [{user: ['sheets:spreadsheet:write_only']}, {bot: []}]
      x-ocli-keywords: [写入单元格]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [valueRange]
              properties:
                valueRange: {$ref: '#/components/schemas/ValueRange'}
      responses:
        '200':
          description: What was written.
          content:
            application/json:
              schema:
                allOf: [{$ref: api.yaml#/components/schemas/Reply}]
                properties:
                  data:
                    properties:
                      updatedRange: {type: string, example: 'a1b2c3!A1:C1'}
                      updatedRows: {type: integer, example: 1}

components:
  parameters:
    SpreadsheetToken:
      name: spreadsheet_token
      in: path
      required: true
      description: 'The spreadsheet''s token: what follows /sheets/ in its link.'
      schema: {type: string, example: Sh6Ks2PdVhM9tXt4QbNc8RwLnJg}
    SheetId:
      name: sheet_id
      in: path
      required: true
      description: The sheet's id.
      schema: {type: string, example: a1b2c3}
    Range:
      name: range
      in: path
      required: true
      description: SHEET_ID!A1:C9, or a sheet's id for all of it.
      schema: {type: string, example: 'a1b2c3!A1:C3'}
  schemas:
    Sheet:
      type: object
      properties:
        sheet_id: {type: string, example: a1b2c3}
        title: {type: string, example: Sales}
        index: {type: integer, example: 0}
        hidden: {type: boolean, example: false}
        grid_properties:
          type: object
          properties:
            row_count: {type: integer, example: 200}
            column_count: {type: integer, example: 20}
    ValueRange:
      type: object
      description: The range, and the rows of values for it.
      required: [range, values]
      properties:
        range: {type: string, description: 'SHEET_ID!A1:C9.'}
        values:
          type: array
          items: {type: array, items: {}}
          description: Rows of at most 100 cells.
          maxItems: 5000
      example: {range: 'a1b2c3!A1:C1', values: [[West, 64, 1920]]}
    FindCondition:
      type: object
      description: The range to search, and how to match.
      required: [range]
      properties:
        range: {type: string}
        match_case: {type: boolean}
        match_entire_cell: {type: boolean}
        search_by_regex: {type: boolean}
        include_formulas: {type: boolean}
      example: {range: a1b2c3}
    Matches:
      type: object
      properties:
        matched_cells: {type: array, items: {type: string}, example: [A2]}
        matched_formula_cells: {type: array, items: {type: string}, example: []}
        rows_count: {type: integer, example: 1}
