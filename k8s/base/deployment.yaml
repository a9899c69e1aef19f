apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolgate
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: toolgate}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: toolgate
        toolgate/gateway: "true"
    spec:
      # Otherwise a Service named toolgate sets TOOLGATE_* variables in every container.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      # The delay below, 25 s for calls in flight, and time to stop the server.
      terminationGracePeriodSeconds: 45
      containers:
        - name: toolgate
          image: toolgate:0.1.0
          args:
            - -Xmx96m
            - run
            - --config=/etc/toolgate/toolgate.yaml
            - --listen=0.0.0.0:8080
            - --admin-listen=127.0.0.1:9000
            - --probe-listen=0.0.0.0:9090
          env:
            - {name: TOOLGATE_DATA, value: /var/lib/toolgate}
            - {name: TOOLGATE_LOG_FORMAT, value: json}
            # The data folder ends with the pod, so the log collector keeps the audit log.
            - {name: TOOLGATE_AUDIT_STDOUT, value: "true"}
            - {name: TOOLGATE_AUDIT_MAX_TOTAL_SIZE, value: 512MiB}
            # Serves on until every node has taken the pod out of the Service.
            - {name: TOOLGATE_SHUTDOWN_DELAY, value: 5s}
          ports:
            - {name: mcp, containerPort: 8080}
            - {name: probes, containerPort: 9090}
          startupProbe:
            httpGet: {path: /q/health/ready, port: probes}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /q/health/ready, port: probes}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /q/health/live, port: probes}
            periodSeconds: 10
            timeoutSeconds: 3
          # No CPU limit: throttling would add latency to every call.
          resources:
            requests: {cpu: 100m, memory: 96Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # Whole volumes: a file mounted with subPath never gets updates.
            - {name: toolgate-config, mountPath: /etc/toolgate, readOnly: true}
            - {name: toolgate-secrets, mountPath: /run/secrets/toolgate, readOnly: true}
            - {name: toolgate-data, mountPath: /var/lib/toolgate}
            - {name: toolgate-tmp, mountPath: /tmp}
      volumes:
        - name: toolgate-config
          configMap: {name: toolgate}
        - name: toolgate-secrets
          secret: {secretName: toolgate, defaultMode: 0440}
        - name: toolgate-data
          emptyDir: {sizeLimit: 1Gi}
        - name: toolgate-tmp
          emptyDir: {sizeLimit: 2Gi}
