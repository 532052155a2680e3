# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy deployment raises nothing
    interval: 1m
    input_series:
      - {series: 'sayso_outbox_age_seconds{service="catalog"}', values: 0x30}
      - {series: 'sayso_outbox_age_seconds{service="agent"}', values: 1x30}
      - {series: 'sayso_outbox_age_seconds{service="approvals"}', values: 0x30}
      - {series: 'sayso_outbox_age_seconds{service="conversations"}', values: 0x30}
      - {series: 'sayso_outbox_age_seconds{service="audit"}', values: 0x30}
      - {series: sayso_gauges_readable, values: 1x30}
      - {series: sayso_catalog_view_age_seconds, values: 3x30}
      - {series: sayso_catalog_broken_workspaces, values: 0x30}
      - {series: 'sayso_consumer_lag{service="audit",topic="audit-intake"}', values: 40x30}
      - {series: 'sayso_parked_messages{service="agent"}', values: 0x30}
      - {series: sayso_queue_age_seconds, values: 2x30}
      - {series: 'sayso_runs_ended_total{outcome="succeeded"}', values: 0+100x30}
      - {series: 'sayso_runs_ended_total{outcome="failed"}', values: 0+2x30}
      - {series: 'sayso_calls_total{outcome="unknown"}', values: 4x30}
      - {series: 'sayso_waits_ended_total{kind="plan",outcome="expired"}', values: 9x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 25m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'sayso_outbox_age_seconds{service="catalog"}', values: 0x30}
      - {series: 'sayso_outbox_age_seconds{service="agent"}', values: 0+60x30}
      - {series: 'sayso_outbox_age_seconds{service="approvals"}', values: 0x30}
      - {series: 'sayso_outbox_age_seconds{service="conversations"}', values: 0x30}
      - {series: sayso_gauges_readable, values: 0x30}
      - {series: sayso_catalog_view_age_seconds, values: 0+60x30}
      - {series: 'sayso_consumer_lag{service="audit",topic="audit-intake"}', values: 5000x30}
      - {series: 'sayso_parked_messages{service="agent"}', values: 1x30}
      - {series: sayso_queue_age_seconds, values: 300x30}
      - {series: 'sayso_runs_ended_total{outcome="succeeded"}', values: 0+2x30}
      - {series: 'sayso_runs_ended_total{outcome="failed"}', values: 0+2x30}
      - {series: 'sayso_calls_total{outcome="unknown"}', values: 0x20 1x10}
      - {series: 'sayso_waits_ended_total{kind="plan",outcome="expired"}', values: 0+1x30}
    promql_expr_test:
      - expr: count by (alertname, service) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="SaysoServiceMissing",service="audit"}', value: 1}
          - {labels: '{alertname="SaysoCannotReadGauges"}', value: 1}
          - {labels: '{alertname="SaysoCatalogViewStale"}', value: 1}
          - {labels: '{alertname="SaysoOutboxStuck",service="agent"}', value: 1}
          - {labels: '{alertname="SaysoConsumerBehind",service="audit"}', value: 1}
          - {labels: '{alertname="SaysoMessagesParked",service="agent"}', value: 1}
          - {labels: '{alertname="SaysoRunsQueued"}', value: 1}
          - {labels: '{alertname="SaysoRunsFailing"}', value: 1}
          - {labels: '{alertname="SaysoUnknownOutcome"}', value: 1}
          - {labels: '{alertname="SaysoApprovalsExpiring"}', value: 1}
