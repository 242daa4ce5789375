# Scrapes the last day of the run "live", and its drift from the run "validation".
#
#     prometheus --config.file=examples/prometheus/prometheus.yml
#
# If the server has a token, add its --read-token to the job:
#
#     authorization: {credentials_file: /etc/prometheus/cutline-token}
global:
  scrape_interval: 1m
  evaluation_interval: 1m

rule_files: [drift.rules.yml]

scrape_configs:
  - job_name: live-model
    metrics_path: /v1/runs/live
    params:
      format: [prometheus]
      reference: [validation]
      from: [now-1d]
      fields: ["rows,rows_unlabelled,auroc,drift"]
    static_configs:
      - targets: ["localhost:8080"]
