package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;

/** An operator's consent that empty nodes may found a cluster. */
public record Init(@Tag(1) boolean alreadyFormed) {
  public static final Method<Method.None, Init> METHOD =
      Method.of(11, Method.None.class, Init.class);
}
