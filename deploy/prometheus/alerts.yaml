# Every replica reports the same figures, so each rule takes one value across them.
groups:
  - name: dogear
    rules:
      - alert: DogearPipelineInError
        expr: max without (instance, pod) (dogear_pipeline_error unless dogear_pipeline_paused == 1) == 1
        # Three ticks: one failure usually mends itself.
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} keeps failing; the console or `dogear status` says why."

      - alert: DogearPipelineOverdue
        # Three ticks. Raise it if you raise DOGEAR_TICK.
        expr: min without (instance, pod) (dogear_pipeline_overdue_seconds) > 900
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} is due, and no process takes it up."

      - alert: DogearPipelineRejecting
        expr: max without (instance, pod) (dogear_pipeline_rejected) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} rejected {{ $value }} records in its latest run."

      - alert: DogearFileBroken
        expr: max without (instance, pod) (dogear_broken_files) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} pipeline files have mistakes and are not being run."

      - alert: DogearDown
        expr: absent(dogear_database_up == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Dogear is running that can reach its database.
