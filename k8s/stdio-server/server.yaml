apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolgate
spec:
  template:
    spec:
      # Makes the pod's pause process reap whatever a stopped server leaves behind.
      shareProcessNamespace: true
      initContainers:
        - name: copy-toolgate
          image: toolgate:0.1.0
          command: [cp, /usr/local/bin/toolgate, /opt/toolgate/toolgate]
          resources:
            requests: {cpu: 100m, memory: 32Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: toolgate-bin, mountPath: /opt/toolgate}
      containers:
        - name: toolgate
          # Your server's image. It needs glibc 2.35 or newer and zlib, so not Alpine.
          image: node:22-slim
          command: [/opt/toolgate/toolgate]
          env:
            - {name: HOME, value: /tmp}
          # The gateway and max_processes servers.
          resources:
            requests: {memory: 384Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: toolgate-bin, mountPath: /opt/toolgate, readOnly: true}
      volumes:
        - name: toolgate-bin
          emptyDir: {sizeLimit: 256Mi}
