package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads of one namespace in one shard. With no view, they are for a slot's home alone. */
public record Reads(
    @Tag(1) int shard,
    @Tag(2) int namespace,
    @Tag(3) List<Read> commands,
    @Tag(4) @Nullable View view) {
  public static final Method<Reads, Reply> METHOD = Method.of(3, Reads.class, Reply.class);

  public Reads(int shard, int namespace, List<Read> commands) {
    this(shard, namespace, commands, null);
  }

  public Reads {
    if (commands.isEmpty() || commands.size() > Limits.MAX_BATCH) {
      throw new IllegalArgumentException("a batch holds 1 to " + Limits.MAX_BATCH + " reads");
    }
  }
}
