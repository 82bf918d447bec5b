# For `promtool test rules`: a sick server raises every alert, and a healthy one raises none.
rule_files: [../../config/alerts.yml]
tests:
  - name: sick
    interval: 1m
    input_series:
      - { series: 'up{job="gatherd"}', values: 0x20 }
      - { series: gatherd_storage_failing, values: 1x20 }
      - { series: gatherd_uptime_seconds, values: 9 1 9 1 9 1+60x15 }
      - { series: gatherd_backup_failures_total, values: 0+1x20 }
      - { series: gatherd_last_backup_timestamp_seconds, values: 0x20 }
      - { series: gatherd_backup_interval_seconds, values: 60x20 }
      - { series: gatherd_ticks_total, values: 0+100x20 }
      - { series: gatherd_ticks_late_total, values: 0+5x20 }
      - { series: 'process_cpu_seconds_total{job="gatherd"}', values: 0+59x20 }
      - { series: gatherd_commits_total, values: 0+100x20 }
      - { series: gatherd_commit_seconds_total, values: 0+50x20 }
      - { series: gatherd_players, values: 95x20 }
      - { series: gatherd_players_max, values: 100x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ value: 9 }]

  - name: healthy, with scheduled backups off
    interval: 1m
    input_series:
      - { series: 'up{job="gatherd"}', values: 1x20 }
      - { series: gatherd_storage_failing, values: 0x20 }
      - { series: gatherd_uptime_seconds, values: 9 1+60x19 }
      - { series: gatherd_backup_failures_total, values: 0x20 }
      - { series: gatherd_last_backup_timestamp_seconds, values: 0x20 }
      - { series: gatherd_backup_interval_seconds, values: 0x20 }
      - { series: gatherd_ticks_total, values: 0+100x20 }
      - { series: gatherd_ticks_late_total, values: 0x20 }
      - { series: 'process_cpu_seconds_total{job="gatherd"}', values: 0+30x20 }
      - { series: gatherd_commits_total, values: 0x20 }
      - { series: gatherd_commit_seconds_total, values: 0x20 }
      - { series: gatherd_players, values: 50x20 }
      - { series: gatherd_players_max, values: 100x20 }
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
        exp_samples: []
