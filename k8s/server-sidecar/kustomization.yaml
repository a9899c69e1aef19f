# The gateway in one pod with an HTTP MCP server that listens on loopback.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - path: server.yaml
configMapGenerator:
  - name: toolgate
    files: [toolgate.yaml, policy.yaml]
    options:
      # A fixed name lets an edit reach the running gateway, which reloads it. No pod restarts.
      disableNameSuffixHash: true
