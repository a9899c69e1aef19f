apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: toolgate
spec:
  selector:
    matchLabels: {toolgate/gateway: "true"}
  podMetricsEndpoints:
    - port: probes
      path: /q/metrics
      interval: 15s
      # The alerts and the dashboard find gateways by this job name.
      relabelings:
        - {action: replace, targetLabel: job, replacement: toolgate}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolgate-metrics
spec:
  podSelector:
    matchLabels: {toolgate/gateway: "true"}
  policyTypes: [Ingress]
  ingress:
    - from:
        # The namespace in which Prometheus runs.
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 9090}]
