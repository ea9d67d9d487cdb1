package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;

/**
 * An operator's word to the placement driver. Each says what should be so, and is safe to repeat.
 */
public sealed interface Directive {
  /** Any node passes it on. */
  Method<Directive, Ruling> METHOD = Method.of(14, Directive.class, Ruling.class);

  /** The answer, with a reason unless the directive was accepted. */
  record Ruling(@Tag(1) Kind kind, @Tag(2) String reason) {
    /** Accepted means logged: the work that follows is seen in the status. */
    public enum Kind {
      ACCEPTED,
      NOT_FOUND,
      REFUSED
    }
  }

  @Variant(1)
  record SetState(@Tag(2) int node, @Tag(3) NodeInfo.State state) implements Directive {}

  @Variant(2)
  record Configure(@Tag(2) ClusterSetting setting, @Tag(3) long value) implements Directive {
    public Configure {
      if (!setting.allows(value)) {
        throw new IllegalArgumentException(
            setting + " lies between " + setting.min() + " and " + setting.max());
      }
    }
  }

  /** A shard is to begin at this slot. */
  @Variant(3)
  record SplitAt(@Tag(2) int slot) implements Directive {
    public SplitAt {
      if (slot < 0 || slot >= Slots.COUNT) {
        throw new IllegalArgumentException("a slot lies between 0 and " + (Slots.COUNT - 1));
      }
    }
  }

  @Variant(4)
  record MoveReplica(@Tag(2) int group, @Tag(3) int from, @Tag(4) int to) implements Directive {}

  @Variant(5)
  record TransferLeader(@Tag(2) int group, @Tag(3) int to) implements Directive {}

  /** Rebuilds a shard that has lost its majority from the replica on a node, or with 0 as empty. */
  @Variant(6)
  record Recover(@Tag(2) int shard, @Tag(3) int survivor) implements Directive {}

  /** The cluster is to be at this feature level or a higher one. */
  @Variant(7)
  record Upgrade(@Tag(2) int level) implements Directive {}
}
