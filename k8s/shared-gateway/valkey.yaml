# One Valkey with a disk. For a managed one, drop this file and change `redis` in toolgate.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: valkey
spec:
  serviceName: valkey
  selector:
    matchLabels: {app.kubernetes.io/name: valkey}
  template:
    metadata:
      labels: {app.kubernetes.io/name: valkey}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: valkey
          image: valkey/valkey:8.1-alpine
          # Settings come on standard input, which keeps the password out of the process list.
          # Without eviction and with a sync for each write, no spent token comes back in a crash.
          command:
            - sh
            - -c
            - |
              exec valkey-server - <<END
              bind 0.0.0.0
              port 6379
              requirepass "$(cat /run/secrets/valkey/password)"
              dir /data
              appendonly yes
              appendfsync always
              maxmemory 256mb
              maxmemory-policy noeviction
              END
          ports:
            - {name: valkey, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: valkey}
            periodSeconds: 2
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 640Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: password, mountPath: /run/secrets/valkey, readOnly: true}
      volumes:
        - name: password
          secret:
            secretName: toolgate
            defaultMode: 0440
            items: [{key: valkey-password, path: password}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: valkey
spec:
  selector: {app.kubernetes.io/name: valkey}
  ports:
    - {name: valkey, port: 6379, targetPort: valkey}
---
# Whoever can write to Valkey can approve calls and refill limits.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: valkey
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: valkey}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: toolgate}
      ports: [{port: 6379}]
