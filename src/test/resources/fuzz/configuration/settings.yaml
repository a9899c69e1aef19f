servers: {a: {command: [a], policy: policy.yaml}}
probe_listen: ":9001"
allowed_hosts: [gateway.example.com]
allowed_origins: ["https://app.example.com"]
tls: {certificate: secret.txt, key: secret.txt}
max_request_size: 1MiB
timeout: 30s
data: state
redis: redis://user:password@redis.example.com:6379/1
namespace: test
session: {keys: ["${env:TOKEN}"], ttl: 1h, per_minute: 60}
shutdown: {delay: 0, grace: 5s}
audit: {arguments: names, key: "${file:secret.txt}", max_file_size: 8MiB, max_age: 7d}
approvals:
  wait: 10s
  notify_command: [notify]
  webhooks: [{url: "https://hooks.example.com/a", secret: "${env:TOKEN}", groups: [finance]}]
