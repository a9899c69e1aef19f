# The gateway in one pod with an agent. Only the gateway's container holds the server's credentials.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, network-policy.yaml]
configMapGenerator:
  - name: toolgate
    files: [toolgate.yaml, policy.yaml]
    options:
      # A fixed name lets an edit reach the running gateway, which reloads it. No pod restarts.
      disableNameSuffixHash: true
