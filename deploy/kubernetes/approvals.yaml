apiVersion: apps/v1
kind: Deployment
metadata:
  name: approvals
  labels: {sayso/runs: service, sayso/has: schema}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/component: approvals}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: approvals}
    spec:
      initContainers:
        - name: migrate
          args: [migrate, approvals]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-approvals}
      containers:
        - name: sayso
          args: [serve, approvals, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-approvals}
          resources: {requests: {cpu: "250m", memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: approvals}
spec:
  selector: {app.kubernetes.io/component: approvals}
  ports: [{name: http, port: 8700, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: approvals}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: approvals}}
