apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  labels: {sayso/runs: service, sayso/has: schema}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/component: catalog}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: catalog}
    spec:
      initContainers:
        - name: migrate
          args: [migrate, catalog]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-catalog}
      containers:
        - name: sayso
          args: [serve, catalog, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-catalog}
          resources: {requests: {cpu: "250m", memory: 256Mi}, limits: {memory: 1Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: catalog}
spec:
  selector: {app.kubernetes.io/component: catalog}
  ports: [{name: http, port: 8700, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: catalog}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: catalog}}
