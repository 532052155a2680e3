apiVersion: apps/v1
kind: Deployment
metadata:
  name: audit
  labels: {sayso/runs: service, sayso/has: schema}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/component: audit}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: audit}
    spec:
      initContainers:
        - name: migrate
          args: [migrate, audit]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-audit}
      containers:
        - name: sayso
          args: [serve, audit, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-audit}
          resources: {requests: {cpu: "250m", memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: audit}
spec:
  selector: {app.kubernetes.io/component: audit}
  ports: [{name: http, port: 8700, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: audit}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: audit}}
