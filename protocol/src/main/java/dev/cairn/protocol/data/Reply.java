package dev.cairn.protocol.data;

import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;

/** A shard's answer to a batch. */
public sealed interface Reply {
  /** Results in the order of the commands, and the shard's time. */
  @Variant(1)
  record Served(@Tag(2) List<Result> results, @Tag(3) long timeMillis) implements Reply {}

  /** Nothing was done, as this node does not lead the shard. It suggests a node, or 0. */
  @Variant(2)
  record Redirect(@Tag(2) int leader) implements Reply {}

  /** Nothing was done now, and the retry table no longer knows whether it was done before. */
  @Variant(3)
  record Forgotten(@Tag(2) long timeMillis) implements Reply {}

  /** Nothing was done, as the shard no longer has all those slots. This node has the new routes. */
  @Variant(4)
  record Moved() implements Reply {}
}
