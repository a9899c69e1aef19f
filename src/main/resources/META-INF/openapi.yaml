openapi: 3.1.0
info:
  title: toolgate admin API
  version: "1"
  description: >-
    Each operation names the least role that may call it in `x-role`. Any of them may answer 400
    (a bad parameter or body), 401 (no admin token), 403 (too low a role, or a foreign Host or
    Origin) or 503 (the state store or audit log is unavailable). Text in answers may come from
    agents and servers: escape it wherever it is shown.
security:
  - adminToken: []
  - {loginCookie: [], csrfToken: []}

paths:
  /api/v1/approvals:
    get:
      operationId: listApprovals
      summary: List approvals; pending and approved ones oldest first, others newest first
      x-role: viewer
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/ApprovalState"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 1000}}
      responses:
        "200":
          description: The approvals, and how many are pending in all
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Approval"}}
                  pending: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/approvals/{id}:
    get:
      operationId: getApproval
      summary: Show one approval
      x-role: viewer
      parameters: [{$ref: "#/components/parameters/ApprovalId"}]
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/approvals/{id}/approve:
    post:
      operationId: approve
      summary: Approve a held call; 409 if it is no longer pending
      x-role: approver
      parameters: [{$ref: "#/components/parameters/ApprovalId"}]
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/approvals/{id}/reject:
    post:
      operationId: reject
      summary: Reject a held call; 409 if it is no longer pending. The agent is told the reason.
      x-role: approver
      parameters: [{$ref: "#/components/parameters/ApprovalId"}]
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/blocks:
    get:
      operationId: listBlocks
      summary: List blocked identities
      x-role: viewer
      responses:
        "200":
          description: The blocks
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Block"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: block
      summary: Block an identity on every replica, close its streams and void its approvals
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [identity]
              additionalProperties: false
              properties:
                identity: {type: string, maxLength: 1000}
                reason: {type: string, maxLength: 1000}
      responses:
        "200":
          description: The identity is blocked
          content:
            application/json:
              schema:
                type: object
                properties:
                  identity: {type: string}
                  alreadyBlocked: {type: boolean}
                  voidedApprovals: {type: integer}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: unblock
      summary: Lift a block
      x-role: admin
      parameters:
        - {name: identity, in: query, required: true, schema: {type: string}}
        - {name: reason, in: query, schema: {type: string}}
      responses:
        "200":
          description: The identity is not blocked
          content:
            application/json:
              schema:
                type: object
                properties:
                  identity: {type: string}
                  wasBlocked: {type: boolean}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/servers:
    get:
      operationId: listServers
      summary: List servers with their health, and that of the state store and the audit log
      x-role: viewer
      responses:
        "200":
          description: The servers
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Server"}}
                  store: {type: object, properties: {healthy: {type: boolean}}}
                  audit: {type: object, properties: {healthy: {type: boolean}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/servers/{server}/tools:
    get:
      operationId: listTools
      summary: List all of a server's tools, with risk and effective rule; 502 if it does not answer
      x-role: viewer
      parameters:
        - {$ref: "#/components/parameters/Server"}
        - {$ref: "#/components/parameters/Identity"}
      responses:
        "200":
          description: The tools, hidden and withheld ones too
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Tool"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/servers/{server}/pins:
    get:
      operationId: diffPins
      summary: Compare a server's tools with its lock file; 404 if it has none
      x-role: viewer
      parameters: [{$ref: "#/components/parameters/Server"}]
      responses:
        "200":
          description: The differences
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PinDiff"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/servers/{server}/rule:
    get:
      operationId: getRule
      summary: Show where and how a rule is written
      x-role: viewer
      parameters:
        - {$ref: "#/components/parameters/Server"}
        - {name: pointer, in: query, required: true, schema: {type: string}, example: /tools/delete_workout}
        - {$ref: "#/components/parameters/Identity"}
      responses:
        "200":
          description: The rule in the policy that is in force
          content:
            application/json:
              schema:
                type: object
                properties:
                  file: {type: string}
                  line: {type: integer}
                  text: {type: string}
                  policy: {type: string, description: The digest of the rules that it belongs to}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/identities:
    get:
      operationId: listIdentities
      summary: List the identities that the configuration names
      x-role: viewer
      responses:
        "200":
          description: The identities
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        blocked: {type: boolean}
                        servers: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/explain:
    post:
      operationId: explain
      summary: Say what would become of a call, without making it or taking a token
      x-role: viewer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [server, tool]
              additionalProperties: false
              properties:
                server: {type: string}
                tool: {type: string}
                arguments: {type: object}
                identity: {type: string, description: Without one the server's policy alone decides}
                claims: {type: object, description: The claims of an OIDC subject's token}
      responses:
        "200":
          description: The verdict
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Explanation"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/buckets:
    get:
      operationId: listBuckets
      summary: List buckets that have tokens out, the most spent first
      x-role: viewer
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 5000, default: 200}}
      responses:
        "200":
          description: The buckets
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Bucket"}}
                  total: {type: integer, description: How many were looked at; at most 5000}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/audit:
    get:
      operationId: searchAudit
      summary: Search the audit log, newest first; or follow it with `after`, oldest first
      x-role: viewer
      parameters:
        - {name: since, in: query, description: A time with an offset or an age such as 2h; inclusive, schema: {type: string}}
        - {name: until, in: query, description: The same; exclusive, schema: {type: string}}
        - {name: type, in: query, description: Record types separated by commas, schema: {type: string}}
        - {name: identity, in: query, schema: {type: string}}
        - {name: server, in: query, schema: {type: string}}
        - {name: tool, in: query, schema: {type: string}}
        - {name: outcome, in: query, schema: {$ref: "#/components/schemas/Outcome"}}
        - {name: shadow, in: query, schema: {type: boolean}}
        - {name: after, in: query, description: The cursor of an earlier answer, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 200, default: 100}}
      responses:
        "200":
          description: Records as they are stored
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {type: object}}
                  cursor: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/overview:
    get:
      operationId: getOverview
      summary: Sum up recent decisions
      x-role: viewer
      parameters:
        - {name: span, in: query, schema: {type: string, enum: [15m, 1h, 6h, 24h], default: 1h}}
      responses:
        "200":
          description: The summary
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Overview"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/catalog:
    get:
      operationId: searchCatalog
      summary: Search the catalogue by server or tool name; without `q`, list its servers
      x-role: viewer
      parameters:
        - {name: q, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
      responses:
        "200":
          description: What `toolgate catalog search --format json` prints
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/catalog/record:
    get:
      operationId: getCatalogRecord
      summary: Show a server's record
      x-role: viewer
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: What `toolgate scan --format json` prints
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/session:
    post:
      operationId: logIn
      summary: Trade an admin token for a cookie and a CSRF token
      x-role: none
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [token], properties: {token: {type: string}}}
      responses:
        "200":
          description: The cookie is set
          content:
            application/json:
              schema: {type: object, properties: {csrfToken: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: whoAmI
      summary: Show the caller
      x-role: viewer
      responses:
        "200":
          description: The admin user
          content:
            application/json:
              schema:
                type: object
                properties:
                  name: {type: string}
                  role: {type: string, enum: [viewer, approver, admin]}
                  groups: {type: array, items: {type: string}}
                  gateway: {type: boolean, description: False under `toolgate console`}
                  version: {type: string}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: logOut
      summary: End the login that the cookie belongs to
      x-role: viewer
      responses:
        "204": {description: The login has ended}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    adminToken: {type: http, scheme: bearer}
    loginCookie: {type: apiKey, in: cookie, name: toolgate_login, description: "With `_PORT` added if the URL has a port"}
    csrfToken: {type: apiKey, in: header, name: Toolgate-CSRF}
  parameters:
    ApprovalId: {name: id, in: path, required: true, schema: {type: string}}
    Server: {name: server, in: path, required: true, schema: {type: string}}
    Identity: {name: identity, in: query, description: Applies this identity's grants, schema: {type: string}}
  requestBodies:
    Reason:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              reason: {type: string, maxLength: 1000}
  responses:
    Approval:
      description: The approval
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Approval"}
    Error:
      description: What went wrong
      content:
        application/json:
          schema: {type: object, properties: {error: {type: string}}}
  schemas:
    Outcome: {type: string, enum: [allowed, denied, limited, held]}
    ApprovalState: {type: string, enum: [pending, approved, rejected, used, expired, void]}
    Approval:
      type: object
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/ApprovalState"}
        identity: {type: string}
        server: {type: string}
        tool: {type: string}
        arguments: {type: object, description: Exactly as the agent wrote them}
        otherParams: {type: object, description: Any further params of the call but `_meta`}
        rule: {type: string}
        reason: {type: string, description: Why the call was held}
        approvers: {type: array, items: {type: string}}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        decidedBy: {type: string}
        decidedAt: {type: string, format: date-time}
        decisionReason: {type: string}
        objections:
          type: object
          description: Why the caller may not give a verdict; no key if they may
          properties: {approve: {type: string}, reject: {type: string}}
    Block:
      type: object
      properties:
        identity: {type: string}
        by: {type: string}
        reason: {type: string}
        since: {type: string, format: date-time}
    Server:
      type: object
      properties:
        name: {type: string}
        transport: {type: string, enum: [http, stdio]}
        shadow: {type: boolean}
        pinned: {type: boolean}
        policy: {type: string, description: The policy's digest}
        health:
          type: object
          properties:
            status: {type: string, enum: [unknown, up, down]}
            detail: {type: string}
    Tool:
      type: object
      properties:
        name: {type: string}
        description: {type: [string, "null"]}
        inputSchema: {type: object}
        category: {type: string, description: The pin's category or else the classifier's}
        pin: {type: string, enum: [none, pinned, changed, new]}
        risk: {type: object, description: The classifier's verdict as in `toolgate scan`}
        effective:
          type: object
          properties:
            standing: {type: string, enum: [allowed, conditional, held, denied, unlisted, hidden, withheld, no_grant]}
            rule: {type: string}
            limits: {type: array, items: {type: string}}
    PinDiff:
      type: object
      properties:
        unchanged: {type: integer}
        withheld: {type: integer}
        changes:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              status: {type: string, enum: [new, changed, removed]}
              category: {type: string}
              differences:
                type: array
                items:
                  type: object
                  properties:
                    path: {type: string}
                    before: {type: [string, "null"]}
                    after: {type: [string, "null"]}
    Explanation:
      type: object
      properties:
        outcome: {$ref: "#/components/schemas/Outcome"}
        rule: {type: string}
        reason: {type: string}
        shadow: {type: boolean, description: The verdict would be recorded and not applied}
        retryAfterSeconds: {type: integer}
        charges:
          type: array
          items:
            type: object
            properties: {rule: {type: string}, limit: {type: string}, amount: {type: number}}
        checks:
          type: array
          items:
            type: object
            properties:
              rule: {type: string}
              kind: {type: string, enum: [require, deny_if, require_approval_if]}
              stopped: {type: boolean}
              conditions:
                type: array
                items:
                  type: object
                  properties: {condition: {type: string}, saw: {type: string}, holds: {type: boolean}}
    Bucket:
      type: object
      properties:
        name: {type: string}
        scope: {type: string, enum: [session, identity, server, global]}
        server: {type: [string, "null"]}
        identity: {type: [string, "null"]}
        session: {type: [string, "null"]}
        windowSeconds: {type: integer}
        max: {type: number}
        used: {type: number}
        remaining: {type: number}
        nextReturn: {type: string, format: date-time}
    Counts:
      type: object
      properties:
        allowed: {type: integer}
        denied: {type: integer}
        limited: {type: integer}
        held: {type: integer}
        shadowed: {type: integer, description: Ran in shadow mode but would have been stopped}
    RuleCounts:
      allOf:
        - {$ref: "#/components/schemas/Counts"}
        - {type: object, properties: {server: {type: string}, rule: {type: string}}}
    Overview:
      type: object
      properties:
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
        totals: {$ref: "#/components/schemas/Counts"}
        authFailures: {type: integer}
        failedCalls: {type: integer}
        busiestRules: {type: array, items: {$ref: "#/components/schemas/RuleCounts"}}
        shadowRules: {type: array, items: {$ref: "#/components/schemas/RuleCounts"}}
        minutes:
          type: array
          items:
            allOf:
              - {$ref: "#/components/schemas/Counts"}
              - {type: object, properties: {start: {type: string, format: date-time}}}
