# A gateway behind a Service. The variants beside this folder add its ConfigMap and its server.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, network-policy.yaml]
