package dev.cairn.protocol.data;

import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shard's answer to a batch. */
public sealed interface Reply {
  /**
   * Results in the order of the commands, and the shard's time. To bound its size or to keep to a
   * limit, it may answer only the first few. Nothing was done about the rest.
   *
   * @param retryAfterMillis if it is a limit that held the rest back, how long to wait with them
   */
  @Variant(1)
  record Served(
      @Tag(2) List<Result> results,
      @Tag(3) long timeMillis,
      @Tag(4) long retryAfterMillis,
      @Tag(5) @Nullable Advice advice)
      implements Reply {
    public static Served of(List<Result> results, long timeMillis) {
      return new Served(results, timeMillis, 0, null);
    }

    public Advice adviceOrNone() {
      return advice == null ? Advice.NONE : advice;
    }
  }

  /** Nothing was done, as this node does not lead the shard. It suggests a node, or 0. */
  @Variant(2)
  record Redirect(@Tag(2) int leader) implements Reply {}

  /**
   * Nothing was done now, and the retry table does not know whether it was done before.
   *
   * @param incarnation of a cache namespace's present table, for the next batch to name
   */
  @Variant(3)
  record Forgotten(@Tag(2) long timeMillis, @Tag(3) long incarnation) implements Reply {}

  /** Nothing was done, as the shard no longer has all those slots. This node has the new routes. */
  @Variant(4)
  record Moved() implements Reply {}
}
