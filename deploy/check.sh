#!/bin/sh
# Checks the deployment's files with their own tools. It needs no Docker engine and no cluster.
set -eu
cd "$(dirname "$0")/.."

compose="docker compose"
$compose version >/dev/null 2>&1 || compose=docker-compose
missing=
for program in ${compose% *} kubectl promtool actionlint shellcheck; do
  command -v "$program" >/dev/null || missing="$missing $program"
done
if [ -n "$missing" ]; then
  echo "Not installed:$missing. conda-forge has docker-compose, kubernetes-client, actionlint and shellcheck," >&2
  echo "and promtool comes with Prometheus." >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo "Compose"
deploy/new-env.sh "$scratch/env"
$compose --env-file "$scratch/env" --profile watch config --quiet
if env -u SAYSO_SECRET -u POSTGRES_PASSWORD sh -c "$compose --env-file /dev/null config --quiet" 2>/dev/null; then
  echo "docker-compose.yml must not work without secrets." >&2
  exit 1
fi

echo "Kubernetes"
kubectl kustomize deploy >"$scratch/manifests.yaml"
.venv/bin/uv tool run --quiet kubernetes-validate==1.37.0 --strict --quiet "$scratch/manifests.yaml"

echo "Prometheus"
promtool check config deploy/prometheus/prometheus.yml
promtool test rules deploy/prometheus/alerts.test.yml

echo "Workflow and scripts"
actionlint
shellcheck deploy/*.sh deploy/kafka/*.sh
