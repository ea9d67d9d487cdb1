package dev.cairn.chaos.network;

import dev.cairn.consensus.raft.Envelope;
import dev.cairn.pd.driver.Driver;
import dev.cairn.pd.driver.Heartbeat;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.Method;
import java.util.Arrays;
import java.util.List;

/**
 * A message on its way through the relay.
 *
 * @param from the node that sent it, counted from 0, or {@link #CLIENT}
 * @param isBetweenUnits whether its client is a node of another unit
 * @param bytes with the header: length (4), kind (1), call id (4), checksum (4)
 */
public record Frame(int from, int to, byte[] bytes, boolean isBetweenUnits) {
  public static final int CLIENT = -1;

  static final int HEADER_BYTES = 13;

  private static final List<Method<Envelope, Envelope.Answer>> RAFT =
      List.of(Envelope.APPEND, Envelope.VOTE, Envelope.TIMEOUT_NOW, Envelope.INSTALL);

  public boolean calls(Method<?, ?> method) {
    return Byte.toUnsignedInt(bytes[Integer.BYTES]) == method.id();
  }

  public <Q> Q request(Method<Q, ?> method) {
    return method.request().decode(payload());
  }

  public boolean isBetweenNodes() {
    return from != CLIENT && to != CLIENT && from != to;
  }

  /** Whether it is a request to the placement driver, or among its replicas. */
  public boolean isForDriver() {
    return calls(Heartbeat.METHOD)
        || calls(Driver.CHANGE)
        || calls(Driver.CURRENT)
        || calls(Driver.DIRECT)
        || RAFT.stream()
            .anyMatch(
                method -> calls(method) && request(method).group() == ClusterMap.DRIVER_GROUP);
  }

  byte[] payload() {
    return Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length);
  }
}
