package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;

/** Reads for one shard. To bound its size, the reply may answer only the first few. */
public record Reads(@Tag(1) int shard, @Tag(2) List<Read> commands) {
  public static final Method<Reads, Reply> METHOD = Method.of(3, Reads.class, Reply.class);

  public Reads {
    if (commands.size() > Limits.MAX_BATCH) {
      throw new IllegalArgumentException("a batch holds at most " + Limits.MAX_BATCH + " reads");
    }
  }
}
