package dev.cairn.protocol.data;

import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;

/** A read of a hot key from any store, which answers it from its copy. */
public record ZoneRead(@Tag(1) int namespace, @Tag(2) Read.Shared read) {
  public static final Method<ZoneRead, Reply.Served> METHOD =
      Method.of(18, ZoneRead.class, Reply.Served.class);
}
