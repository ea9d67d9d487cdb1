package dev.cairn.store.hash;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * A hash that differs between processes, so that nobody can choose keys that collide. No result may
 * depend on it, as one would on the order of a {@code HashMap}.
 */
public final class KeyHash {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long SEED = new SecureRandom().nextLong();
  private static final long ODD = 0x9E37_79B9_7F4A_7C15L;

  private KeyHash() {}

  public static int of(byte[] bytes) {
    long hash = mix(SEED + bytes.length);
    for (int at = 0; at < bytes.length - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ (long) WORDS.get(bytes, at));
    }
    byte[] tail = bytes.length < Long.BYTES ? Arrays.copyOf(bytes, Long.BYTES) : bytes;
    return (int) mix(mix(hash ^ (long) WORDS.get(tail, tail.length - Long.BYTES)));
  }

  /** Folds the two halves of a full product. */
  private static long mix(long word) {
    return (word * ODD) ^ Math.unsignedMultiplyHigh(word, ODD);
  }
}
