package dev.cairn.store.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A stored key. Its array is never changed. */
public final class Key implements Comparable<Key> {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /**
   * Differs between nodes, so that nobody can choose keys that collide. No result may depend on it.
   */
  private static final long SEED = new SplittableRandom().nextLong();

  private final byte[] bytes;
  private final int hash;

  public Key(byte[] bytes) {
    this.bytes = bytes;
    this.hash = hash(bytes);
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && hash == key.hash && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes);
  }

  private static int hash(byte[] bytes) {
    long hash = SEED + bytes.length;
    int at = 0;
    for (; at < bytes.length - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ (long) WORDS.get(bytes, at));
    }
    byte[] tail = bytes.length < Long.BYTES ? Arrays.copyOf(bytes, Long.BYTES) : bytes;
    return (int) mix(mix(hash ^ (long) WORDS.get(tail, tail.length - Long.BYTES)));
  }

  /** Folds the two halves of a full product. */
  private static long mix(long word) {
    long odd = 0x9E37_79B9_7F4A_7C15L;
    return (word * odd) ^ Math.unsignedMultiplyHigh(word, odd);
  }
}
