package dev.cairn.protocol.net;

import io.protostuff.Tag;
import org.jspecify.annotations.Nullable;

/**
 * The first call on every connection.
 *
 * @param clusterId the cluster that the caller belongs to or expects, or empty for any
 * @param targetNode the node that the caller means to reach, or 0 for any
 * @param callerNode the calling node, or 0 for a client
 * @param callerUnit the cluster of a node that calls another unit, or else empty
 */
public record Hello(
    @Tag(1) int protocol,
    @Tag(2) String clusterId,
    @Tag(3) int targetNode,
    @Tag(4) int callerNode,
    @Tag(5) String callerUnit,
    @Tag(6) @Nullable Credentials credentials) {
  public static final int PROTOCOL = 1;
  static final Method<Hello, Method.None> METHOD = Method.of(2, Hello.class, Method.None.class);

  /** From a caller that knows no cluster yet. */
  public static Hello anonymous() {
    return fromClient("");
  }

  public static Hello fromClient(String clusterId) {
    return fromNode(clusterId, 0, 0);
  }

  public static Hello fromNode(String clusterId, int targetNode, int callerNode) {
    return new Hello(PROTOCOL, clusterId, targetNode, callerNode, "", null);
  }

  public static Hello fromUnit(String clusterId, String callerUnit) {
    return new Hello(PROTOCOL, clusterId, 0, 0, callerUnit, null);
  }

  /** From the same caller, which now knows its cluster. */
  public Hello to(String cluster) {
    return new Hello(protocol, cluster, targetNode, callerNode, callerUnit, credentials);
  }

  public Hello as(@Nullable Credentials user) {
    return new Hello(protocol, clusterId, targetNode, callerNode, callerUnit, user);
  }
}
