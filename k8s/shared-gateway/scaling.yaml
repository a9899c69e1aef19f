apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: toolgate
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: toolgate}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A replica that stops closes its streams, so shrink slowly.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{type: Pods, value: 1, periodSeconds: 120}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: toolgate
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: toolgate}
