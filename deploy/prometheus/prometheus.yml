# For docker-compose.yml. Docker's DNS gives the address of every replica.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: sayso
    dns_sd_configs:
      - {names: [catalog, agent, approvals, conversations, audit, console], type: A, port: 8700, refresh_interval: 10s}
