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
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/is"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
        - name: per_group
          in: query
          description: Hits shown in each group.
          schema: {type: integer, minimum: 0, maximum: 20, default: 3}
        - name: suggest
          in: query
          description: 0 leaves out the suggestions.
          schema: {type: integer, enum: [0, 1], default: 1}
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/hits:
    get:
      operationId: listHits
      summary: The hits as one list, best first or sorted
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/is"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/records:
    get:
      operationId: listRecords
      summary: A row for each record, most hits first or sorted
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/is"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/concordance:
    get:
      operationId: concordance
      summary: Each match in its context, and counts for each spelling
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/is"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
        - name: spelling
          in: query
          description: Keep only the lines with this spelling.
          schema: {type: string}
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Concordance"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/counts:
    get:
      operationId: countHits
      summary: The hits counted by collection, file or any path
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/is"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
        - name: by
          in: query
          description: A tag path, `$file` or `$collection`.
          schema: {type: string, default: $collection}
        - name: rows
          in: query
          description: Commonest first, or in the order of the values.
          schema: {type: string, enum: [count, value], default: count}
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Counts"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/tags:
    get:
      operationId: completeTag
      summary: Tag paths that finish a prefix
      parameters:
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/limit"
        - name: prefix
          in: query
          description: Such as `aut`, `author/` or `datafield[@tag='6`.
          schema: {type: string}
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Tags"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/words:
    get:
      operationId: completeQuery
      summary: Words and concepts that finish a query
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Completions"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/collections:
    get:
      operationId: listCollections
      summary: The collections, their sizes and example searches
      parameters:
        - $ref: "#/components/parameters/collection"
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Collections"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/structure:
    get:
      operationId: listPaths
      summary: Paths in tree order, with counts and sample values
      parameters:
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
        - name: path
          in: query
          description: Only the paths under this one, such as `library/book`.
          schema: {type: string}
        - name: name
          in: query
          description: Only the paths whose last step holds this text, commonest first.
          schema: {type: string}
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Paths"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/topics:
    get:
      operationId: listTopics
      summary: The regions of a collection's neighborhood, or of the site's, largest first
      parameters:
        - $ref: "#/components/parameters/collection"
        - name: concept
          in: query
          description: Only the region that this concept belongs to.
          schema: {type: string}
        - name: part
          in: query
          description: One leaf of the collection, counted from 1.
          schema: {type: integer}
        - name: page
          in: query
          description: Twelve regions to a page.
          schema: {type: integer, minimum: 1}
      responses:
        "200":
          description: Found
          content:
            application/json:
              schema:
                type: object
                properties:
                  collection: {type: [string, "null"]}
                  built: {type: boolean}
                  parts: {type: integer}
                  total: {type: integer}
                  page: {type: integer}
                  pages: {type: integer}
                  regions:
                    type: array
                    description: >-
                      Each has a `heading`, `concepts` (text, query, passages), `arcs` (from, to and
                      weight, by place in `concepts`) and `counterparts` in other nodes.
                    items: {type: object}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/collections/{collection}/documents:
    get:
      operationId: listDocuments
      summary: A collection's files, by name
      parameters:
        - $ref: "#/components/parameters/target"
        - {name: name, in: query, description: Only names that hold this text., schema: {type: string}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/collections/{collection}/documents/{name}:
    get:
      operationId: getRecord
      summary: One record as text and XML or, for a list of records, a page of its entries
      parameters:
        - $ref: "#/components/parameters/target"
        - {name: name, in: path, required: true, description: With its folders., schema: {type: string}}
        - name: xpath
          in: query
          description: A hit's `xpath`. The default is the file's root.
          schema: {type: string}
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Found
          content: {application/json: {schema: {$ref: "#/components/schemas/Record"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/export.{format}:
    get:
      operationId: exportHits
      summary: Every hit, streamed in document order
      parameters:
        - {name: format, in: path, required: true, schema: {type: string, enum: [csv, jsonl, xml]}}
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/collection"
        - $ref: "#/components/parameters/group"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/is"
        - name: column
          in: query
          description: Tag paths whose values to add to each hit.
          schema: {type: array, maxItems: 100, items: {type: string}}
      responses:
        "200":
          description: An attachment
          content: {text/csv: {}, application/jsonl: {}, application/xml: {}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/collections/{collection}:
    parameters:
      - $ref: "#/components/parameters/target"
    delete:
      operationId: deleteCollection
      summary: Delete a collection with all its files
      security: [{token: []}]
      responses:
        "204": {description: Deleted}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/collections/{collection}/files:
    parameters:
      - $ref: "#/components/parameters/target"
    post:
      operationId: uploadFiles
      summary: Add or replace files and archives, creating the collection if need be
      security: [{token: []}]
      requestBody:
        required: true
        description: Files only. A part's `filename` is the file's name, and may include folders.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                files: {type: array, items: {type: string, contentMediaType: application/octet-stream}}
      parameters:
        - $ref: "#/components/parameters/into"
        - $ref: "#/components/parameters/prune"
        - $ref: "#/components/parameters/private"
      responses:
        "202": {$ref: "#/components/responses/Job"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "413": {description: Larger than the limit for an upload.}
        "507": {$ref: "#/components/responses/Error"}
  /api/collections/{collection}/files/{name}:
    parameters:
      - $ref: "#/components/parameters/target"
      - {name: name, in: path, required: true, description: With its folders., schema: {type: string}}
    put:
      operationId: uploadFile
      summary: Add or replace one file, or the files of one archive
      security: [{token: []}]
      requestBody: {required: true, content: {application/octet-stream: {}}}
      parameters:
        - $ref: "#/components/parameters/into"
        - $ref: "#/components/parameters/prune"
        - $ref: "#/components/parameters/private"
      responses:
        "202": {$ref: "#/components/responses/Job"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "413": {description: Larger than the limit for an upload.}
        "507": {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteFile
      summary: Delete a file
      security: [{token: []}]
      responses:
        "204": {description: Deleted}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/jobs/{job_id}:
    get:
      operationId: getJob
      summary: A job's progress, and at the end its report
      security: [{token: []}]
      parameters:
        - {name: job_id, in: path, required: true, schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
security: [{}, {token: []}]
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Made in the admin. It acts as its user.}
  parameters:
    target: {name: collection, in: path, required: true, schema: {type: string}}
    into: {name: into, in: query, description: A folder to put before each name., schema: {type: string}}
    prune:
      name: prune
      in: query
      description: 1 deletes the files under `into`, or anywhere without it, that the upload lacks.
      schema: {type: integer, enum: [0, 1], default: 0}
    private:
      name: private
      in: query
      description: 1 makes a new collection private, and refuses an existing public one.
      schema: {type: integer, enum: [0, 1], default: 0}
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
    where:
      name: where
      in: query
      description: A tag path, `$file` or `$collection`. Each goes with one `is`.
      schema: {type: array, items: {type: string}, maxItems: 10}
    is:
      name: is
      in: query
      description: Keep only the hits with this value of `where`; if it is empty, those with none.
      schema: {type: array, items: {type: string}, maxItems: 10}
    sort:
      name: sort
      in: query
      description: A tag path, `$file` or `$collection`.
      schema: {type: string}
    order: {name: order, in: query, schema: {type: string, enum: [asc, desc], default: asc}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 100000}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000}}
  responses:
    Job:
      description: The job
      content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
    Error:
      description: Bad input (400), something absent or private (404), or a reindex under way (503).
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string}}
  schemas:
    Job:
      type: object
      required: [id, url, collection, kind, state, progress, delay, error, report, created, started, finished]
      properties:
        id: {type: integer}
        url: {type: string}
        collection: {type: string}
        kind: {type: string}
        state: {type: string, enum: [waiting, running, done, failed]}
        progress: {type: number, minimum: 0, maximum: 1}
        delay: {type: string, description: Why a waiting job cannot start; empty if it can.}
        error: {type: string, description: Why it failed.}
        report: {oneOf: [{$ref: "#/components/schemas/Report"}, {type: "null"}]}
        created: {type: string, format: date-time}
        started: {type: [string, "null"], format: date-time}
        finished: {type: [string, "null"], format: date-time}
    Report:
      type: object
      description: The keys are added, replaced, unchanged, removed, reindexed, skipped and refused.
      required: [summary, counts, files]
      properties:
        summary: {type: string}
        counts: {type: object, additionalProperties: {type: integer}}
        files:
          type: object
          additionalProperties:
            type: array
            description: The first 1,000, by name.
            items:
              type: object
              required: [name]
              properties:
                name: {type: string}
                line: {type: [integer, "null"]}
                cause: {type: string}
    Next:
      type: [string, "null"]
      description: The address of the following page, if there is one.
    Result:
      type: object
      required:
        [total, records, groups, hits, next, suggestions, related, advice, notices, error]
      properties:
        total: {type: integer}
        records: {type: integer}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
        hits:
          type: array
          items: {$ref: "#/components/schemas/Hit"}
          description: A page of all the hits, if a `limit` was given.
        next: {$ref: "#/components/schemas/Next"}
        suggestions:
          type: array
          items: {$ref: "#/components/schemas/Suggestion"}
          description: Narrower searches.
        related:
          type: array
          items: {$ref: "#/components/schemas/Suggestion"}
          description: Wider searches, if there are few hits.
        advice:
          type: array
          items: {$ref: "#/components/schemas/Advice"}
          description: With no hits, searches that have some.
        notices: {type: array, items: {type: string}}
        error: {type: string}
    Group:
      type: object
      required: [label, key, count, paths, hits]
      properties:
        label: {type: string}
        key:
          type: string
          description: The value of `group` that narrows to it.
        count: {type: integer}
        paths: {type: array, items: {$ref: "#/components/schemas/PathCount"}}
        hits: {type: array, items: {$ref: "#/components/schemas/Hit"}}
    PathCount:
      type: object
      required: [path, place, count]
      properties:
        path: {type: string}
        place:
          type: string
          description: The value of `path` that narrows to it.
        count: {type: integer}
    Hit:
      type: object
      required:
        [collection, document, path, xpath, url, title, trail, snippet, marks, cut_before, cut_after, far_apart, score]
      properties:
        collection: {type: string}
        document: {type: string}
        path: {type: string}
        xpath: {type: string}
        url: {type: string}
        title:
          type: string
          description: The title of its record.
        trail:
          type: array
          items: {type: string}
          description: The headings above it, outermost first.
        snippet: {type: string}
        marks:
          type: array
          items: {type: array, items: {type: integer}}
          description: Start and end of each match, in code points of the snippet.
        cut_before: {type: boolean}
        cut_after: {type: boolean}
        far_apart:
          type: boolean
          description: The words only share a large container.
        score: {type: number}
    Suggestion:
      type: object
      required: [text, query, count, region, collection]
      properties:
        text: {type: string}
        query: {type: string}
        count: {type: integer}
        region: {type: string}
        collection: {type: string}
    Advice:
      type: object
      required: [reason, q, tag, count]
      properties:
        reason: {type: string}
        q: {type: string}
        tag: {type: string}
        count: {type: integer}
    Rows:
      type: object
      required: [total, next, notices, rows]
      properties:
        total: {type: integer}
        next: {$ref: "#/components/schemas/Next"}
        notices: {type: array, items: {type: string}}
        rows: {type: array, items: {$ref: "#/components/schemas/Row"}}
    Row:
      type: object
      required: [hit, count, values]
      properties:
        hit: {$ref: "#/components/schemas/Hit"}
        count:
          type: integer
          description: The hits that the row stands for.
        values:
          type: array
          items: {type: string}
          description: What it was sorted by.
    Concordance:
      type: object
      required: [total, next, notices, spellings, lines]
      properties:
        total: {type: integer}
        next: {$ref: "#/components/schemas/Next"}
        notices: {type: array, items: {type: string}}
        spellings: {type: array, items: {$ref: "#/components/schemas/Spelling"}}
        lines: {type: array, items: {$ref: "#/components/schemas/Line"}}
    Spelling:
      type: object
      required: [text, count]
      properties:
        text: {type: string}
        count: {type: integer}
    Line:
      type: object
      required: [before, match, after, hit]
      properties:
        before: {type: string}
        match: {type: string}
        after: {type: string}
        hit: {$ref: "#/components/schemas/Hit"}
    Counts:
      type: object
      required: [total, next, hits, notices, counts]
      properties:
        total:
          type: integer
          description: The number of rows.
        next: {$ref: "#/components/schemas/Next"}
        hits: {type: integer}
        notices: {type: array, items: {type: string}}
        counts: {type: array, items: {$ref: "#/components/schemas/ValueCount"}}
    ValueCount:
      type: object
      required: [value, count]
      properties:
        value:
          type: string
          description: Empty for the hits that have none.
        count: {type: integer}
    Tags:
      type: object
      required: [tags]
      properties:
        tags: {type: array, items: {$ref: "#/components/schemas/Tag"}}
    Tag:
      type: object
      required: [tag, count]
      properties:
        tag: {type: string}
        count: {type: integer}
    Completions:
      type: object
      required: [completions]
      properties:
        completions: {type: array, items: {$ref: "#/components/schemas/Completion"}}
    Completion:
      type: object
      required: [text, query, kind]
      properties:
        text: {type: string}
        query:
          type: string
          description: The whole query, with its end completed.
        kind:
          type: string
          description: Either `word` or `concept`.
    Collections:
      type: object
      required: [collections]
      properties:
        collections: {type: array, items: {$ref: "#/components/schemas/Overview"}}
    Overview:
      type: object
      required: [name, title, rebuilding, files, records, paths, tags, examples]
      properties:
        name: {type: string}
        title: {type: string}
        rebuilding:
          type: boolean
          description: It cannot be searched until its reindex ends.
        files: {type: integer}
        records: {type: integer}
        paths: {type: integer}
        tags:
          type: array
          items: {type: string}
          description: Those that hold most of the text.
        examples: {type: array, items: {$ref: "#/components/schemas/Example"}}
    Example:
      type: object
      required: [q, tag, count]
      properties:
        q: {type: string}
        tag: {type: string}
        count: {type: integer}
    Documents:
      type: object
      required: [total, next, documents]
      properties:
        total: {type: integer}
        next: {$ref: "#/components/schemas/Next"}
        documents: {type: array, items: {$ref: "#/components/schemas/Document"}}
    Document:
      type: object
      required: [name, title, size, url, original]
      properties:
        name: {type: string}
        title: {type: string}
        size: {type: integer, description: Of the original in bytes.}
        url: {type: [string, "null"], description: Null while the file is not in the index.}
        original: {type: [string, "null"], description: Null if you may not download it.}
    Record:
      type: object
      description: A record has `text` and `xml`; a list has `total`, `next` and `entries` instead.
      required: [collection, document, xpath, path, title, url, original, parent, before, after]
      properties:
        collection: {type: string}
        document: {type: string}
        xpath: {type: string}
        path: {type: string}
        title: {type: string}
        url: {type: string}
        original: {type: [string, "null"]}
        parent: {$ref: "#/components/schemas/Entry"}
        before: {$ref: "#/components/schemas/Entry"}
        after: {$ref: "#/components/schemas/Entry"}
        text: {type: string}
        xml: {type: string}
        total: {type: integer}
        next: {$ref: "#/components/schemas/Next"}
        entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        element:
          type: object
          description: What `xpath` names, if that is inside the record.
          properties:
            xpath: {type: string}
            path: {type: string}
            text: {type: string}
            xml: {type: [string, "null"], description: Null for an attribute.}
    Entry:
      type: [object, "null"]
      required: [xpath, path, title, url]
      properties:
        xpath: {type: string}
        path: {type: string}
        title: {type: string}
        url: {type: string}
    Paths:
      type: object
      required: [total, next, paths]
      properties:
        total: {type: integer}
        next: {$ref: "#/components/schemas/Next"}
        paths: {type: array, items: {$ref: "#/components/schemas/PathInfo"}}
    PathInfo:
      type: object
      required: [path, name, count, with_text, samples, below]
      properties:
        path: {type: string}
        name: {type: string}
        count: {type: integer}
        with_text:
          type: integer
          description: Elements that have text of their own.
        samples: {type: array, items: {type: string}}
        below:
          type: integer
          description: The paths under it, at any depth.
