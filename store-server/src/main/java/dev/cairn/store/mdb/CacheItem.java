package dev.cairn.store.mdb;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key and its value in the cache, in two objects: 24 bytes, and one array for both. */
final class CacheItem {
  private static final int MAX_USES = 3;

  /** The key's hash, by which a ring is ordered before its keys are. */
  final int tag;

  private final char keyBytes;

  /**
   * The key, then the value. A value of the same size is written in place, and leaves no garbage.
   */
  private volatile byte[] bytes;

  /** Around its ring. A reader that holds no lock may find it unset. */
  @Nullable CacheItem next;

  /** Counted with no lock, as a lost count does no harm. */
  private byte uses;

  boolean onProbation;

  CacheItem(int tag, byte[] key, byte[] value) {
    this.tag = tag;
    this.keyBytes = (char) key.length;
    this.bytes = joined(key, value);
  }

  int size() {
    return bytes.length;
  }

  byte[] key() {
    return Arrays.copyOf(bytes, keyBytes);
  }

  /** A copy. */
  byte[] value() {
    byte[] held = bytes;
    return Arrays.copyOfRange(held, keyBytes, held.length);
  }

  int warm() {
    byte[] held = bytes;
    return held[0] + held[held.length / 2] + held[held.length - 1];
  }

  boolean hasRoomFor(byte[] value) {
    return keyBytes + value.length == bytes.length;
  }

  void set(byte[] value) {
    if (hasRoomFor(value)) {
      System.arraycopy(value, 0, bytes, keyBytes, value.length);
    } else {
      bytes = joined(key(), value);
    }
  }

  /** Whether it comes before a key in its ring, is that key, or comes after it. */
  int compareTo(int otherTag, byte[] key) {
    return tag != otherTag
        ? Integer.compare(tag, otherTag)
        : Arrays.compare(bytes, 0, keyBytes, key, 0, key.length);
  }

  boolean precedes(CacheItem other) {
    return tag != other.tag ? tag < other.tag : compareTo(tag, other.key()) < 0;
  }

  /** Writes nothing once it is in steady use, so that cores can share a hot one. */
  void use() {
    if (uses < MAX_USES) {
      uses++;
    }
  }

  /** Forgets one use, and says whether there was one. */
  boolean spendUse() {
    byte had = uses;
    uses = (byte) Math.max(0, had - 1);
    return had > 0;
  }

  private static byte[] joined(byte[] key, byte[] value) {
    byte[] both = Arrays.copyOf(key, key.length + value.length);
    System.arraycopy(value, 0, both, key.length, value.length);
    return both;
  }
}
