apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolgate
spec:
  template:
    spec:
      # An init container that keeps running starts before the gateway, and is told to stop only
      # when the gateway has drained and exited.
      initContainers:
        - name: server
          restartPolicy: Always
          # Your server, with whatever makes it listen on 127.0.0.1:3000.
          image: mcp-server:1
          env:
            - {name: HOST, value: 127.0.0.1}
            - {name: PORT, value: "3000"}
          # The kubelet cannot reach loopback, so the probe runs inside the container.
          startupProbe:
            exec:
              command: [bash, -c, "exec 3<>/dev/tcp/127.0.0.1/3000"]
            periodSeconds: 1
            failureThreshold: 120
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            runAsUser: 10001
          volumeMounts:
            - {name: server-tmp, mountPath: /tmp}
      volumes:
        - name: server-tmp
          emptyDir: {sizeLimit: 256Mi}
