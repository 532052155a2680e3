apiVersion: apps/v1
kind: Deployment
metadata:
  name: conversations
  labels: {sayso/runs: service, sayso/has: schema}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/component: conversations}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: conversations}
    spec:
      initContainers:
        - name: migrate
          args: [migrate, conversations]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-conversations}
      containers:
        - name: sayso
          args: [serve, conversations, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: sayso}
            - secretRef: {name: sayso-conversations}
          resources: {requests: {cpu: "250m", memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: conversations}
spec:
  selector: {app.kubernetes.io/component: conversations}
  ports: [{name: http, port: 8700, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: conversations}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app.kubernetes.io/component: conversations}}
