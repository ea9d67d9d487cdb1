package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;

/**
 * A key that takes a large part of its leader's traffic. Rates are estimates, for a second.
 *
 * @param reads as applications make them, whoever answers
 * @param bytes that nodes receive and send for it
 * @param zone the nodes over which its reads are spread, if they are
 */
public record HotKey(
    @Tag(1) String namespace,
    @Tag(2) byte[] key,
    @Tag(3) long reads,
    @Tag(4) long writes,
    @Tag(5) long bytes,
    @Tag(6) int leader,
    @Tag(7) List<Integer> zone) {
  /** Those of the shards that one node leads. */
  public record Led(@Tag(1) List<HotKey> keys) {
    public static final Method<Method.None, Led> METHOD =
        Method.of(19, Method.None.class, Led.class);
  }
}
