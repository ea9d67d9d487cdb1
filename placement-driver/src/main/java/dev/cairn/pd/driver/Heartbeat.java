package dev.cairn.pd.driver;

import dev.cairn.pd.view.NodeReport;
import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's regular word to the placement driver's leader. */
public record Heartbeat(
    @Tag(1) int node, @Tag(2) Address address, @Tag(3) long mapVersion, @Tag(4) NodeReport report) {

  public static final Method<Heartbeat, Answer> METHOD =
      Method.of(70, Heartbeat.class, Answer.class);

  private static final long IDLE_INTERVAL_MILLIS = 500;
  private static final long BUSY_INTERVAL_MILLIS = 100;

  /**
   * The leader's answer. The map holds all orders.
   *
   * @param map only if the node's is older
   * @param leaders node ids by shard id
   */
  public record Answer(
      @Tag(1) @Nullable ClusterMap map,
      @Tag(2) Map<Integer, Integer> leaders,
      @Tag(3) @Nullable Allotment allotment) {}

  /** The time between heartbeats and between rounds of planning, which each step waits for. */
  public static long intervalMillis(boolean operationsUnderWay) {
    return operationsUnderWay ? BUSY_INTERVAL_MILLIS : IDLE_INTERVAL_MILLIS;
  }
}
