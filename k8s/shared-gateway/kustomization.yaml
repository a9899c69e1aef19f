# Several replicas for many agents and servers. Limits, approvals and blocks are shared in Valkey.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, scaling.yaml, valkey.yaml]
# Can be left out if every server speaks Streamable HTTP.
components: [../session-affinity]
patches:
  - path: spread.yaml
configMapGenerator:
  - name: toolgate
    files: [toolgate.yaml, policy.yaml]
    options:
      # A fixed name lets an edit reach the running gateway, which reloads it. No pod restarts.
      disableNameSuffixHash: true
