# A server that speaks only stdio, served over HTTP. The gateway runs in the server's own image and
# starts it as a child.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
components: [../session-affinity]
patches:
  - path: server.yaml
configMapGenerator:
  - name: toolgate
    files: [toolgate.yaml, policy.yaml]
    options:
      # A fixed name lets an edit reach the running gateway, which reloads it. No pod restarts.
      disableNameSuffixHash: true
