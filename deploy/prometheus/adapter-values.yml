# Helm values for prometheus-adapter, which hands the queue's length to the agent service's autoscaler.
rules:
  external:
    - seriesQuery: sayso_runs_queued
      resources:
        overrides:
          namespace: {resource: namespace}
      # Every replica reports the same queue.
      metricsQuery: max(<<.Series>>{<<.LabelMatchers>>})
