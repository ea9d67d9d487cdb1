package dev.cairn.store.command;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Refusal;
import org.jspecify.annotations.Nullable;

/** Ends a command that has changed nothing, or is taken back, and becomes its result. */
public final class Refused extends RuntimeException {
  public final Refusal refusal;

  public Refused(Refusal refusal) {
    super(refusal.message(), null, false, false);
    this.refusal = refusal;
  }

  /** Why an item does not suit a command for another type. */
  static Refusal wrongType(Item item) {
    return switch (item.type()) {
      case STRING -> Refusal.HAS_VALUE;
      case HASH -> Refusal.HAS_SUB_KEYS;
      case LIST, SET, ZSET -> Refusal.WRONG_TYPE;
    };
  }

  static @Nullable Item unlessHash(@Nullable Item item) {
    if (item != null && item.type() != KeyType.HASH) {
      throw new Refused(wrongType(item));
    }
    return item;
  }
}
