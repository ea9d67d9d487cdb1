# Prometheus rules for Cairn. They take its nodes to be scraped as the job "cairn".
groups:
  - name: cairn
    rules:
      - alert: CairnNodeDown
        expr: up{job="cairn"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gives no metrics. See cairn status."
      - alert: CairnNodeNotReady
        expr: cairn_ready == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} runs but cannot serve. See its log."
      - alert: CairnShardHasNoLeader
        expr: max by (cluster_id, shard) (cairn_raft_leader * on (instance) group_left (cluster_id) cairn_node) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Shard {{ $labels.shard }} has no leader. Start the nodes that are down."
      - alert: CairnReplicaBehind
        expr: cairn_raft_caught_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Shard {{ $labels.shard }} does not keep up on {{ $labels.instance }}."
      - alert: CairnManyElections
        expr: changes(cairn_raft_term[15m]) > 5
        labels: {severity: warning}
        annotations:
          summary: "Shard {{ $labels.shard }} keeps changing its leader. Look for pauses and lost packets."
      - alert: CairnSlowDisk
        expr: histogram_quantile(0.99, rate(cairn_fsync_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Syncs on {{ $labels.instance }} take over 100 ms."
      - alert: CairnDiskFilling
        expr: cairn_disk_free_bytes / cairn_disk_size_bytes < 0.15
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is short of disk. Add a node, or delete keys."
      - alert: CairnSlowOperations
        expr: rate(cairn_slow_operations_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps serving slow operations. See its log."
      - alert: CairnLinkBehind
        expr: cairn_link_lag_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Namespace {{ $labels.namespace }} is over a minute behind. See cairn unit status."
      - alert: CairnCertificateExpiring
        expr: cairn_certificate_expiry_seconds - time() < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} ends within 30 days. Renew it with cairn cert create."
