package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.Map;

/**
 * What one node knows of where requests should go.
 *
 * @param addresses by node id; may be newer than the map's
 * @param leaders node ids by shard id, where known
 * @param timeMillis the cluster's time
 */
public record Routes(
    @Tag(1) ClusterMap map,
    @Tag(2) Map<Integer, Address> addresses,
    @Tag(3) Map<Integer, Integer> leaders,
    @Tag(4) long timeMillis) {
  /** Answered by any node, even while the placement driver is down. */
  public static final Method<Method.None, Routes> METHOD =
      Method.of(5, Method.None.class, Routes.class);

  /** The version of a node's map, which tells cheaply whether its routes are worth asking for. */
  public record Version(@Tag(1) long number) {
    public static final Method<Method.None, Version> METHOD =
        Method.of(16, Method.None.class, Version.class);

    /** Likewise, and has the node ask for a newer map at once. */
    public static final Method<Method.None, Version> HURRY =
        Method.of(22, Method.None.class, Version.class);
  }
}
