package dev.cairn.protocol.data;

import java.util.Locale;

/** What a key holds. */
public enum KeyType {
  /** A value. */
  STRING,
  /** Sub-keys. */
  HASH,
  /** A list. */
  LIST,
  /** A set. */
  SET,
  /** A sorted set. */
  ZSET;

  /** {@return its name in Redis's replies and in exported files} */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
