listen: 127.0.0.1:8080
servers:
  local:
    command: [server, "--key=${env:TOKEN}"]
    env: {PASSWORD: "${file:secret.txt}"}
    directory: work
    max_processes: 4
    policy: policy.yaml
  remote:
    url: https://mcp.example.com/mcp
    transport: sse
    headers: {Authorization: "Bearer ${env:TOKEN}"}
    pass_headers: [X-Request-Id]
    tool_timeouts: {upload: 5m}
    policy: policy.yaml
    pins: policy.lock.json
