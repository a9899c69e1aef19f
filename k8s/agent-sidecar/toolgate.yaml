# No identities: only the agent in this pod can reach the gateway's loopback port.
servers:
  remote:
    url: https://mcp.example.com/mcp
    headers: {Authorization: "Bearer ${file:/run/secrets/toolgate/upstream-token}"}
    policy: policy.yaml
admin:
  users:
    operator:
      token_sha256: "${file:/run/secrets/toolgate/admin-token-sha256}"
      role: admin
