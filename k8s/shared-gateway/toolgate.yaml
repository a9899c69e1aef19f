redis: "redis://:${file:/run/secrets/toolgate/valkey-password}@valkey:6379"
# With its own key, a replica that starts while Valkey is down can still open sessions.
session:
  keys: ["${file:/run/secrets/toolgate/session-key}"]
servers:
  remote:
    url: https://mcp.example.com/mcp
    headers: {Authorization: "Bearer ${file:/run/secrets/toolgate/upstream-token}"}
    policy: policy.yaml
identities:
  agent:
    token_sha256: "${file:/run/secrets/toolgate/agent-token-sha256}"
    grants: [remote]
admin:
  users:
    operator:
      token_sha256: "${file:/run/secrets/toolgate/admin-token-sha256}"
      role: admin
