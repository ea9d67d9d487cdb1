package dev.cairn.store.command;

import dev.cairn.protocol.data.Result;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** What a key holds, as stored: type (1 byte), version (8), expiry (8, or 0 for never), value. */
public record Item(byte[] stored) {
  private static final byte STRING = 1;
  private static final int HEADER_BYTES = 17;

  static Item of(byte[] value, long version, long expiresAtMillis) {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + value.length);
    return new Item(out.put(STRING).putLong(version).putLong(expiresAtMillis).put(value).array());
  }

  long version() {
    return ByteBuffer.wrap(stored).getLong(1);
  }

  long expiresAtMillis() {
    return ByteBuffer.wrap(stored).getLong(1 + Long.BYTES);
  }

  public boolean isExpiredAt(long timeMillis) {
    long expiresAtMillis = expiresAtMillis();
    return expiresAtMillis != 0 && expiresAtMillis <= timeMillis;
  }

  byte[] value() {
    return Arrays.copyOfRange(stored, HEADER_BYTES, stored.length);
  }

  Result.Found found() {
    return new Result.Found(value(), version(), expiresAtMillis());
  }
}
