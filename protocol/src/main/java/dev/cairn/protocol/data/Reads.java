package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;

/** Reads of one namespace in one shard. */
public record Reads(@Tag(1) int shard, @Tag(2) int namespace, @Tag(3) List<Read> commands) {
  public static final Method<Reads, Reply> METHOD = Method.of(3, Reads.class, Reply.class);

  public Reads {
    if (commands.isEmpty() || commands.size() > Limits.MAX_BATCH) {
      throw new IllegalArgumentException("a batch holds 1 to " + Limits.MAX_BATCH + " reads");
    }
  }
}
