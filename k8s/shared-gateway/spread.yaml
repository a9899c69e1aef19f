apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolgate
spec:
  template:
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: toolgate}
      containers:
        - name: toolgate
          # The autoscaler's target is a share of this.
          resources:
            requests: {cpu: 500m}
