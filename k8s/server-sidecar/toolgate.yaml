servers:
  local:
    url: http://127.0.0.1:3000/mcp
    policy: policy.yaml
identities:
  agent:
    token_sha256: "${file:/run/secrets/toolgate/agent-token-sha256}"
    grants: [local]
admin:
  users:
    operator:
      token_sha256: "${file:/run/secrets/toolgate/admin-token-sha256}"
      role: admin
