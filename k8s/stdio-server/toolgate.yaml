servers:
  everything:
    # The MCP project's sample server, fetched at first use. Put your own into its image instead.
    command: [npx, --yes, "@modelcontextprotocol/server-everything@2026.8.31"]
    max_processes: 4
    policy: policy.yaml
identities:
  agent:
    token_sha256: "${file:/run/secrets/toolgate/agent-token-sha256}"
    grants: [everything]
admin:
  users:
    operator:
      token_sha256: "${file:/run/secrets/toolgate/admin-token-sha256}"
      role: admin
