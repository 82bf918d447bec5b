# Alert rules for Prometheus. They expect the servers to be scraped as the job "gatherd".
groups:
  - name: gatherd
    rules:
      - alert: GatherdDown
        expr: up{job="gatherd"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The server does not answer. See journalctl -u gatherd.

      - alert: GatherdCannotSave
        expr: gatherd_storage_failing == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Commits fail, so every change is refused. /healthz names the cause.

      - alert: GatherdRestarting
        expr: resets(gatherd_uptime_seconds[30m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: The server keeps restarting. See journalctl -u gatherd.

      - alert: GatherdBackupFailed
        expr: increase(gatherd_backup_failures_total[30m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A scheduled backup failed. The log names the cause.

      - alert: GatherdBackupOverdue
        expr: >-
          time() - gatherd_last_backup_timestamp_seconds > 2 * gatherd_backup_interval_seconds
          and gatherd_backup_interval_seconds > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The newest backup is more than two intervals old.

      - alert: GatherdTicksLate
        expr: rate(gatherd_ticks_late_total[5m]) > 0.01 * rate(gatherd_ticks_total[5m])
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of ticks are late. The machine is overloaded.

      - alert: GatherdCoreFull
        expr: rate(process_cpu_seconds_total{job="gatherd"}[5m]) > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The server's core is full, so bodies slow down. Lower Network:uClientKbps.

      - alert: GatherdSlowDisk
        expr: rate(gatherd_commit_seconds_total[5m]) / rate(gatherd_commits_total[5m]) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Commits take over 250 ms, and players wait that long for every item.

      - alert: GatherdNearlyFull
        expr: gatherd_players >= 0.9 * gatherd_players_max
        for: 10m
        labels: { severity: info }
        annotations:
          summary: The server is at 90% of GameServer:uMaxPlayerCount.
