# Only the gateway's MCP port can be reached, even if a server in the pod listens beyond loopback.
# The kubelet's probes are exempt from network policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolgate
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: toolgate}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8080}]
