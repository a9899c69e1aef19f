# An optional component, for clusters that run the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [pod-monitor.yaml]
configMapGenerator:
  - name: toolgate-dashboard
    files: [toolgate.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
