package dev.cairn.cli;

import dev.cairn.cli.demo.LocalCluster;
import java.nio.file.Path;

/** Real nodes, tuned to start quickly on a small machine. */
public final class TestNodes {
  private TestNodes() {}

  public static LocalCluster describe(Path directory, int nodes) {
    return describe(directory, nodes, 3);
  }

  public static LocalCluster describe(Path directory, int nodes, int shards) {
    return builder(directory, nodes, shards).build();
  }

  public static LocalCluster.Builder builder(Path directory, int nodes, int shards) {
    return LocalCluster.in(directory)
        .nodes(nodes)
        .disposable()
        .jvmOptions("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:ActiveProcessorCount=2")
        .serverFlags("--shards", "" + shards, "--cache-size", "32m");
  }

  public static LocalCluster start(Path directory, int nodes) {
    LocalCluster cluster = describe(directory, nodes);
    try {
      cluster.startAll();
      cluster.awaitHealthy();
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }
}
