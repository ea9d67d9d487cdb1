package dev.cairn.benchmarks.trial;

import dev.cairn.cli.bench.CairnStore;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.Slots;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Cairn with its default settings, unless the plan sizes its cache. */
public final class CairnCluster implements Contender {
  private final LocalCluster cluster;

  CairnCluster(Path directory, Plan plan) {
    LocalCluster.Builder nodes = LocalCluster.in(directory).nodes(NODES);
    this.cluster =
        (plan.cacheBytes == null ? nodes : nodes.serverFlags("--cache-size", plan.cacheBytes + "b"))
            .build();
  }

  public static void main(String[] args) {
    Trial.run(CairnCluster::new, args);
  }

  @Override
  public void start(int node) {
    cluster.start(node);
  }

  @Override
  public void kill(int node) {
    cluster.kill(node);
  }

  @Override
  public int awaitLeader(byte[] key) {
    ClusterStatus status = cluster.awaitHealthy();
    return status.shards().stream()
        .filter(shard -> shard.slots().contains(Slots.of(key)))
        .flatMap(shard ->
            status.nodes().stream().filter(node -> node.info().id() == shard.group().leader()))
        .flatMapToInt(leader ->
            IntStream.range(0, NODES)
                .filter(node -> cluster.address(node).equals(leader.info().address())))
        .findAny()
        .orElseThrow();
  }

  @Override
  public Store connect() {
    return new CairnStore(Cairn.connect(cluster.addresses()));
  }

  @Override
  public void close() {
    cluster.close();
  }
}
