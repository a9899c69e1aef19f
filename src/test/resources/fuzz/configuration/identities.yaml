servers: {a: {command: [a], policy: policy.yaml}}
public_url: https://gateway.example.com
identities:
  bot: {token_sha256: "1111111111111111111111111111111111111111111111111111111111111111", grants: {a: {policy: policy.yaml}}}
oidc:
  - name: corp
    issuer: https://login.example.com
    audience: toolgate
    jwks_url: https://login.example.com/keys
    scopes: [mcp]
    grants: [{claim: realm.roles, value: [x, z], grants: {a: {}}}]
admin:
  listen: "[::1]:9000"
  users: {ops: {token_sha256: "2222222222222222222222222222222222222222222222222222222222222222", role: approver, groups: [finance]}}
