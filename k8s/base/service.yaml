apiVersion: v1
kind: Service
metadata:
  name: toolgate
spec:
  selector: {app.kubernetes.io/name: toolgate}
  ports:
    - {name: mcp, port: 8080, targetPort: mcp, appProtocol: http}
