# A small description for the examples in these docs.
openapi: 3.1.0
info: {title: Pet shelter, version: "1"}
servers: [{url: "https://api.shelter.example/v1"}]
security: [{token: []}]
paths:
  /pets:
    get:
      summary: List pets
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [available, adopted]}}
        - {name: cursor, in: query, schema: {type: string}}
      responses:
        "200":
          description: One page of pets
          content:
            application/json:
              schema:
                type: object
                properties:
                  pets: {type: array, items: {$ref: "#/components/schemas/Pet"}}
                  next_cursor: {type: [string, "null"]}
              example:
                pets:
                  - {id: 1, name: Biscuit, status: available, tags: [dog]}
                  - {id: 2, name: 小白, status: adopted, tags: [cat, shy]}
                next_cursor: null
    post:
      summary: Add a pet
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Pet"}
      responses:
        "201": {$ref: "#/components/responses/Pet"}
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      summary: Get a pet
      responses:
        "200": {$ref: "#/components/responses/Pet"}
    put:
      summary: Replace a pet
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Pet"}
      responses:
        "200": {$ref: "#/components/responses/Pet"}
    delete:
      summary: Remove a pet
      responses:
        "204": {description: Removed}
  /pets/{id}/photos:
    post:
      summary: Upload a photo
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "204": {description: Stored}
  /exports:
    post:
      summary: Export the register
      responses:
        "202":
          description: The export has begun
          content:
            application/json:
              schema: {type: object, properties: {task_id: {type: string}}}
  /tasks/{id}:
    get:
      summary: Get a task
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The task
          content:
            application/json:
              schema: {type: object, properties: {state: {type: string, enum: [running, done, failed]}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Pet:
      description: The pet
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Pet"}
  schemas:
    Pet:
      type: object
      required: [id, name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, examples: [Biscuit]}
        status: {type: string, enum: [available, adopted]}
        tags: {type: array, items: {type: string}}
