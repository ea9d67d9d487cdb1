package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a change feed. Only a put has a value. An expiry of 0 is never.
 *
 * @param arrival for a change that was made in another unit, the version at which it came to this
 *     one
 */
public record KeyChange(
    @Tag(1) Kind kind,
    @Tag(2) byte[] key,
    @Tag(3) byte @Nullable [] subKey,
    @Tag(4) byte @Nullable [] value,
    @Tag(5) long version,
    @Tag(6) long expiresAtMillis,
    @Tag(7) long arrival) {
  public static final MessageType<KeyChange> TYPE = MessageType.of(KeyChange.class);

  /** A collection is touched when its own expiry changes, and changed if no more is said of how. */
  public enum Kind {
    PUT,
    DELETE,
    EXPIRE,
    TOUCH,
    CHANGE
  }

  /** Its place in the feed. */
  public long position() {
    return arrival == 0 ? version : arrival;
  }

  public int sizeBytes() {
    return Limits.ELEMENT_BYTES + key.length + Limits.length(subKey) + Limits.length(value);
  }
}
