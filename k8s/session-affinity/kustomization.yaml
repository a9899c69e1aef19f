# Keeps a client on one replica. A session with a stdio or HTTP+SSE server lives only in the replica
# that opened it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: v1
      kind: Service
      metadata:
        name: toolgate
      spec:
        sessionAffinity: ClientIP
        sessionAffinityConfig:
          clientIP: {timeoutSeconds: 86400}
