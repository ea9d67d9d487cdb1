package dev.cairn.store.command;

import dev.cairn.protocol.data.Result;
import dev.cairn.store.engine.Overlay;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a key or sub-key holds, as stored: type (1 byte), version (8), expiry (8, or 0 for never),
 * value. A collection's value is its life, the number of its elements, and their bytes (8 each).
 */
public record Item(byte[] stored) {
  private static final byte STRING = 1;
  private static final byte HIDDEN = 2;
  private static final byte HASH = 3;
  private static final int HEADER_BYTES = 17;

  public static @Nullable Item from(byte @Nullable [] stored) {
    return stored == null || stored.length == 0 ? null : new Item(stored);
  }

  static Item string(byte[] value, long version, long expiresAtMillis) {
    return new Item(header(STRING, version, expiresAtMillis, value.length).put(value).array());
  }

  static Item emptyHash(long life) {
    return new Item(header(HASH, life, 0, 3 * Long.BYTES).putLong(life).array());
  }

  /** The same type and value. */
  Item renewed(long version, long expiresAtMillis) {
    return new Item(
        ByteBuffer.wrap(stored.clone())
            .putLong(1, version)
            .putLong(1 + Long.BYTES, expiresAtMillis)
            .array());
  }

  Item hidden(long version) {
    Item copy = renewed(version, expiresAtMillis());
    copy.stored[0] = HIDDEN;
    return copy;
  }

  /** The same collection with more elements and bytes, or fewer. */
  Item grown(long version, long moreElements, long moreBytes) {
    return new Item(
        header(HASH, version, expiresAtMillis(), 3 * Long.BYTES)
            .putLong(life())
            .putLong(elements() + moreElements)
            .putLong(contentBytes() + moreBytes)
            .array());
  }

  boolean isCollection() {
    return stored[0] == HASH;
  }

  boolean isHidden() {
    return stored[0] == HIDDEN;
  }

  long version() {
    return longAt(1);
  }

  long expiresAtMillis() {
    return longAt(1 + Long.BYTES);
  }

  public boolean isExpiredAt(long timeMillis) {
    long expiresAtMillis = expiresAtMillis();
    return expiresAtMillis != 0 && expiresAtMillis <= timeMillis;
  }

  long life() {
    return longAt(HEADER_BYTES);
  }

  /** Those that have expired count until they are swept. */
  public long elements() {
    return isCollection() ? longAt(HEADER_BYTES + Long.BYTES) : 0;
  }

  /** What counts against a quota, beside the key. */
  public long contentBytes() {
    return isCollection() ? longAt(HEADER_BYTES + 2 * Long.BYTES) : stored.length - HEADER_BYTES;
  }

  byte[] value() {
    return Arrays.copyOfRange(stored, HEADER_BYTES, stored.length);
  }

  Result.Found found(boolean withValue) {
    return new Result.Found(withValue ? value() : Overlay.ABSENT, version(), expiresAtMillis());
  }

  private long longAt(int offset) {
    return ByteBuffer.wrap(stored).getLong(offset);
  }

  private static ByteBuffer header(byte type, long version, long expiresAtMillis, int valueBytes) {
    return ByteBuffer.allocate(HEADER_BYTES + valueBytes)
        .put(type)
        .putLong(version)
        .putLong(expiresAtMillis);
  }
}
