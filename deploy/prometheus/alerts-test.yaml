# promtool test rules deploy/prometheus/alerts-test.yaml
rule_files: [alerts.yaml]
tests:
  - name: each trouble alerts once, however many replicas report it
    interval: 1m
    input_series:
      - {series: 'dogear_pipeline_error{pipeline="orders", instance="a"}', values: 1x30}
      - {series: 'dogear_pipeline_error{pipeline="orders", instance="b"}', values: 1x30}
      - {series: 'dogear_pipeline_error{pipeline="resting", instance="a"}', values: 1x30}
      - {series: 'dogear_pipeline_paused{pipeline="resting", instance="a"}', values: 1x30}
      - {series: 'dogear_pipeline_overdue_seconds{pipeline="late", instance="a"}', values: 0+60x30}
      - {series: 'dogear_pipeline_rejected{pipeline="people", instance="a"}', values: 2x30}
      - {series: 'dogear_broken_files{instance="a"}', values: 3x30}
      - {series: 'dogear_database_up{instance="a"}', values: 1x15 0x15}
    alert_rule_test:
      - {eval_time: 10m, alertname: DogearPipelineInError, exp_alerts: []}
      - {eval_time: 10m, alertname: DogearPipelineOverdue, exp_alerts: []}
      - {eval_time: 10m, alertname: DogearDown, exp_alerts: []}
      - eval_time: 30m
        alertname: DogearPipelineInError
        exp_alerts:
          - exp_labels: {pipeline: orders, severity: critical}
            exp_annotations: {summary: "orders keeps failing; the console or `dogear status` says why."}
      - eval_time: 30m
        alertname: DogearPipelineOverdue
        exp_alerts:
          - exp_labels: {pipeline: late, severity: critical}
            exp_annotations: {summary: "late is due, and no process takes it up."}
      - eval_time: 30m
        alertname: DogearPipelineRejecting
        exp_alerts:
          - exp_labels: {pipeline: people, severity: warning}
            exp_annotations: {summary: people rejected 2 records in its latest run.}
      - eval_time: 30m
        alertname: DogearFileBroken
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 3 pipeline files have mistakes and are not being run.}
      - eval_time: 30m
        alertname: DogearDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No Dogear is running that can reach its database.}
