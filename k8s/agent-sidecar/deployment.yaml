apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: agent}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: agent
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
      # The agent's time to stop, and then the gateway's.
      terminationGracePeriodSeconds: 60
      # An init container that keeps running is ready before the agent starts, and is told to stop
      # only when the agent has exited. It does not keep a Job from completing.
      initContainers:
        - name: toolgate
          restartPolicy: Always
          image: toolgate:0.1.0
          args:
            - -Xmx96m
            - run
            - --config=/etc/toolgate/toolgate.yaml
            - --listen=127.0.0.1:8080
            - --admin-listen=127.0.0.1:9000
            - --probe-listen=0.0.0.0:9090
          env:
            - {name: TOOLGATE_DATA, value: /var/lib/toolgate}
            - {name: TOOLGATE_LOG_FORMAT, value: json}
            # The data folder ends with the pod, so the log collector keeps the audit log.
            - {name: TOOLGATE_AUDIT_STDOUT, value: "true"}
            - {name: TOOLGATE_AUDIT_MAX_TOTAL_SIZE, value: 512MiB}
          ports:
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
      containers:
        - name: agent
          # Your agent, with whatever points it at the gateway. Mount no toolgate-* volume here.
          image: agent:1
          env:
            - {name: MCP_URL, value: "http://127.0.0.1:8080/mcp"}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            runAsUser: 10001
          volumeMounts:
            - {name: agent-tmp, mountPath: /tmp}
      volumes:
        - name: toolgate-config
          configMap: {name: toolgate}
        - name: toolgate-secrets
          secret: {secretName: toolgate, defaultMode: 0440}
        - name: toolgate-data
          emptyDir: {sizeLimit: 1Gi}
        - name: toolgate-tmp
          emptyDir: {sizeLimit: 2Gi}
        - name: agent-tmp
          emptyDir: {sizeLimit: 256Mi}
