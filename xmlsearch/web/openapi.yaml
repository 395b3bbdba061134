openapi: 3.1.0
info:
  title: xmlsearch
  version: "1"
  description: Search XML by tag and keyword. Reading a public collection needs no login.
servers:
  - url: ..
paths:
  /api/search:
    get:
      operationId: search
      summary: Totals, groups with their best hits, and suggestions
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
      responses:
        "200": {description: The result}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
components:
  parameters:
    q: {name: q, in: query, description: Keywords in the query language., schema: {type: string}}
    tag: {name: tag, in: query, description: A tag or tag path., schema: {type: string}}
    collection:
      name: collection
      in: query
      description: Collections by name; repeat it for several. The default is all that you may see.
      schema: {type: array, items: {type: string}}
    group:
      name: group
      in: query
      description: Keep only the hits of the group with this `key`.
      schema: {type: string}
    path:
      name: path
      in: query
      description: Keep only the hits at this `place`.
      schema: {type: string}
  responses:
    Error:
      description: Bad input (400), or something that is absent or private (404).
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string}}
  schemas: {}
