package dev.cairn.pd.driver;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.pd.plan.LeaderBalance;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's regular word to the placement driver's leader. */
public record Heartbeat(
    @Tag(1) int node,
    @Tag(2) Address address,
    @Tag(3) long mapVersion,
    @Tag(4) List<ReplicaReport> replicas) {
  public static final Method<Heartbeat, Orders> METHOD =
      Method.of(70, Heartbeat.class, Orders.class);
  public static final long INTERVAL_MILLIS = 500;

  /**
   * The leader's answer.
   *
   * @param map only if the node's is older
   * @param leaders node ids by shard id
   */
  public record Orders(
      @Tag(1) @Nullable ClusterMap map,
      @Tag(2) Map<Integer, Integer> leaders,
      @Tag(3) List<LeaderBalance.Transfer> transfers) {}
}
