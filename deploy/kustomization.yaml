# kubectl apply -k deploy. Postgres, Kafka and the Secrets are yours: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: sayso

images:
  - {name: sayso, newName: registry.example.com/sayso, newTag: 0.2.0}

configMapGenerator:
  - name: settings
    literals:
      - SAYSO_PUBLIC_URL=https://sayso.example.com
      - SAYSO_KAFKA=kafka.example.com:9093
      - SAYSO_KAFKA_TLS=true
      - SAYSO_KAFKA_SASL_MECHANISM=SCRAM-SHA-512
      - SAYSO_MAX_RUNS=500
      - SAYSO_SHUTDOWN_SECONDS=70
  - name: gateway
    files:
      - nginx/nginx.conf
      - upstreams.conf=nginx/upstreams-kubernetes.conf

replacements:
  - source: {kind: ConfigMap, name: settings, fieldPath: data.SAYSO_PUBLIC_URL, options: {delimiter: /, index: 2}}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]

labels:
  - {pairs: {app.kubernetes.io/name: sayso}, includeSelectors: true}

resources:
  - kubernetes/gateway.yaml
  - kubernetes/catalog.yaml
  - kubernetes/agent.yaml
  - kubernetes/approvals.yaml
  - kubernetes/conversations.yaml
  - kubernetes/audit.yaml
  - kubernetes/console.yaml

patches:
  - {path: kubernetes/patches/pod.yaml, target: {kind: Deployment}}
  - {path: kubernetes/patches/service.yaml, target: {kind: Deployment, labelSelector: sayso/runs=service}}
  - {path: kubernetes/patches/migrate.yaml, target: {kind: Deployment, labelSelector: sayso/has=schema}}
  # The class of your ingress controller, from `kubectl get ingressclass`. Without one, only a default class serves it.
  - target: {kind: Ingress}
    patch: '[{"op": "add", "path": "/spec/ingressClassName", "value": "nginx"}]'
