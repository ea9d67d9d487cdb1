package dev.cairn.cli.monitor;

import dev.cairn.cli.admin.StatusText;
import dev.cairn.cli.admin.VersionCommand;
import dev.cairn.cli.terminal.Text;
import dev.cairn.consensus.ReplicaLag;
import dev.cairn.consensus.ReplicaReport;
import dev.cairn.consensus.time.Timings;
import dev.cairn.pd.member.Member;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Tls;
import dev.cairn.store.link.Links;
import dev.cairn.store.mdb.Mdb;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's metrics as Prometheus reads them. They are gathered when asked for, and no label holds a
 * key.
 */
public final class Metrics {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final PrometheusRegistry jvm = new PrometheusRegistry();
  private final List<MetricSnapshot> gathered = new ArrayList<>();
  private final Vitals node;
  private final @Nullable Tls tls;

  public Metrics(Vitals node, @Nullable Tls tls) {
    this.node = node;
    this.tls = tls;
    JvmMetrics.builder().register(jvm);
  }

  /** Blocks. */
  public synchronized byte[] scrape() throws IOException {
    gathered.clear();
    operations();
    raft();
    storage();
    cluster();
    jvm.scrape().forEach(gathered::add);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create()
        .write(text, new MetricSnapshots(gathered), EscapingScheme.DEFAULT);
    return text.toByteArray();
  }

  private void operations() {
    Operations operations = node.operations();
    Map<Labels, Timings> series = new HashMap<>();
    operations
        .series()
        .forEach((each, timings) ->
            series.put(
                Labels.of(
                    "namespace", operations.nameOf(each.namespace()), "command", each.command()),
                timings));
    histogram(
        "operation_seconds",
        "Operations served here, by the time from their arrival to their result.",
        series);
    counter(
        "failed_batches",
        "Batches that got no results.",
        by(
            "reason",
            Stream.of(Fault.BUSY, Fault.UNAVAILABLE, Fault.UNKNOWN).toList(),
            Text::word,
            operations::failures));
    counter(
        "slow_operations",
        "Operations that took longer than the setting slow-log.",
        only(operations.slow()));
    gauge(
        "hot_keys",
        "Hot keys of the shards that are led here.",
        by(
            "namespace",
            node.services().call(HotKey.Led.METHOD, Method.NONE).join().keys(),
            HotKey::namespace,
            _ -> 1));
  }

  private void raft() {
    List<ReplicaReport> reports = node.replicas().reports();
    List<ReplicaLag> lags = node.replicas().lags();
    gauge(
        "raft_leader",
        "Whether this replica leads.",
        by("shard", reports, each -> shard(each.group()), each -> each.leading() ? 1 : 0));
    gauge(
        "raft_caught_up",
        "Whether this replica leads, or hears a leader and keeps up with it.",
        by("shard", reports, each -> shard(each.group()), each -> each.caughtUp() ? 1 : 0));
    gauge(
        "raft_term",
        "Rises with each election.",
        by("shard", reports, each -> shard(each.group()), ReplicaReport::term));
    gauge(
        "raft_lag_entries",
        "Committed entries that this replica's log lacks.",
        by("shard", lags, each -> shard(each.group()), ReplicaLag::unlogged));
    gauge(
        "apply_lag_entries",
        "Committed entries that this replica has yet to apply.",
        by("shard", lags, each -> shard(each.group()), ReplicaLag::unapplied));
    histogram(
        "fsync_seconds",
        "Writes to the Raft log, each with its sync.",
        Map.of(Labels.EMPTY, node.log().syncs()));
  }

  private void storage() {
    Mdb.Lookups lookups = node.store().cacheLookups();
    File disk = node.directory().toFile();
    counter("cache_hits", "Stored keys that were found in the read cache.", only(lookups.hits()));
    counter("cache_misses", "Stored keys that were not.", only(lookups.misses()));
    gauge(
        "disk_free_bytes",
        "What is free on the disk of the data directory.",
        only(disk.getUsableSpace()));
    gauge("disk_size_bytes", "The size of that disk.", only(disk.getTotalSpace()));
    gauge(
        "shard_bytes",
        "An estimate of what each replica takes there.",
        by(
            "shard",
            node.services().call(Member.REPORT, Method.NONE).join().store().shards(),
            held -> shard(held.info().id()),
            StoreReport.Held::bytes));
  }

  @SuppressWarnings("JavaUtilDate") // As a certificate gives it.
  private void cluster() {
    ClusterMap map = node.map().get();
    Map<Labels, Double> kinds =
        by("kind", map.operations(), operation -> kind(operation.action().getClass()), _ -> 1);
    Stream.of(Operation.Action.class.getPermittedSubclasses())
        .forEach(kind -> kinds.putIfAbsent(Labels.of("kind", kind(kind)), 0.0));
    gauge(
        "placement_operations",
        "Moves, splits, transfers and rebuilds under way in the cluster.",
        kinds);
    Map<Labels, Double> lags = new HashMap<>();
    for (Links.Lag lag : node.store().linkLags()) {
      lags.merge(
          Labels.of("namespace", lag.namespace(), "source", lag.source()),
          (double) lag.millis() / 1e3,
          Math::max);
    }
    gauge(
        "link_lag_seconds", "How far the shards that are led here are behind another unit.", lags);
    gauge("ready", "Whether this node can serve.", only(node.isReady() ? 1 : 0));
    gauge("feature_level", "The cluster's feature level.", only(map.level()));
    gauge(
        "node",
        "Which node this is.",
        Map.of(
            Labels.of(
                "cluster_id",
                map.clusterId(),
                "node",
                "" + node.peers().self(),
                "version",
                VersionCommand.VERSION),
            1.0));
    if (tls != null) {
      gauge(
          "certificate_expiry_seconds",
          "When the certificate in use expires, since 1970.",
          only(tls.certificate().getNotAfter().toInstant().getEpochSecond()));
    }
  }

  private void gauge(String name, String help, Map<Labels, Double> values) {
    GaugeSnapshot.Builder metric = GaugeSnapshot.builder().name("cairn_" + name).help(help);
    values.forEach((labels, value) ->
        metric.dataPoint(
            GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
    gathered.add(metric.build());
  }

  private void counter(String name, String help, Map<Labels, Double> values) {
    CounterSnapshot.Builder metric = CounterSnapshot.builder().name("cairn_" + name).help(help);
    values.forEach((labels, value) ->
        metric.dataPoint(
            CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value)
                .build()));
    gathered.add(metric.build());
  }

  private void histogram(String name, String help, Map<Labels, Timings> values) {
    double[] bounds = Timings.BOUNDS.stream().mapToDouble(bound -> bound).toArray();
    HistogramSnapshot.Builder metric = HistogramSnapshot.builder().name("cairn_" + name).help(help);
    values.forEach((labels, timings) ->
        metric.dataPoint(
            HistogramSnapshot.HistogramDataPointSnapshot.builder()
                .labels(labels)
                .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, timings.counts()))
                .sum(timings.totalSeconds())
                .build()));
    gathered.add(metric.build());
  }

  /** Sums by the value of one label. */
  private static <T> Map<Labels, Double> by(
      String label, List<T> items, Function<T, String> naming, ToLongFunction<T> value) {
    Map<Labels, Double> sums = new HashMap<>();
    items.forEach(item ->
        sums.merge(
            Labels.of(label, naming.apply(item)), (double) value.applyAsLong(item), Double::sum));
    return sums;
  }

  private static Map<Labels, Double> only(long value) {
    return Map.of(Labels.EMPTY, (double) value);
  }

  private static String shard(int group) {
    return group == ClusterMap.DRIVER_GROUP ? StatusText.DRIVER : "" + group;
  }

  private static String kind(Class<?> action) {
    return action.getSimpleName().toLowerCase(Locale.ROOT);
  }
}
