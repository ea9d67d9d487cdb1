package dev.cairn.protocol.key;

import io.protostuff.Tag;
import org.jspecify.annotations.Nullable;

/** The sub-keys from {@code from} up to, but without, {@code before}. A missing end is open. */
public record SubRange(@Tag(1) byte @Nullable [] from, @Tag(2) byte @Nullable [] before) {
  public static final SubRange ALL = new SubRange(null, null);

  public SubRange(byte @Nullable [] from, byte @Nullable [] before) {
    Limits.checkSubKey(from);
    Limits.checkSubKey(before);
    this.from = from;
    this.before = before;
  }

  public int sizeBytes() {
    return Limits.length(from) + Limits.length(before);
  }
}
