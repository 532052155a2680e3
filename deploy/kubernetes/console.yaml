apiVersion: apps/v1
kind: Deployment
metadata:
  name: console
  labels: {sayso/runs: service}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/component: console}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: console}
    spec:
      containers:
        - name: sayso
          args: [serve, console, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
          env: [{name: SAYSO_API_URL, value: "http://gateway:8080"}]
          resources: {requests: {cpu: "250m", memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: console}
spec:
  selector: {app.kubernetes.io/component: console}
  ports: [{name: http, port: 8700, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: console}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: console}}
