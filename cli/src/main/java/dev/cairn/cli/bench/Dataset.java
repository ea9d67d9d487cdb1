package dev.cairn.cli.bench;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Numbered 16-byte keys and their values, computed rather than kept. A value is a stamp that the
 * writer chooses, then bytes that follow from the stamp and the key. So every write changes the
 * value, values do not compress, and a reader can tell a damaged or misplaced one, though not a
 * stale one.
 */
public final class Dataset {
  private static final int MAX_KEYS = 1_000_000_000;
  private static final int MIN_VALUE_BYTES = 2 * Long.BYTES;

  /** Keeps the values of 256 calls in flight within an ordinary heap. */
  private static final int MAX_VALUE_BYTES = 1 << 20;

  private static final byte[] FIRST_KEY = "bench:0000000000".getBytes(US_ASCII);
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final int keys;
  private final int valueBytes;

  public Dataset(long keys, long valueBytes) {
    if (keys < 1 || keys > MAX_KEYS) {
      throw new IllegalArgumentException("--keys lies between 1 and " + MAX_KEYS);
    }
    if (valueBytes < MIN_VALUE_BYTES || valueBytes > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException("--value-size lies between 16b and 1m");
    }
    this.keys = (int) keys;
    this.valueBytes = (int) valueBytes;
  }

  public int keys() {
    return keys;
  }

  int valueBytes() {
    return valueBytes;
  }

  public byte[] key(int number) {
    byte[] key = FIRST_KEY.clone();
    for (int at = key.length - 1, rest = number; rest > 0; at--, rest /= 10) {
      key[at] = (byte) ('0' + rest % 10);
    }
    return key;
  }

  public byte[] value(int number, long stamp) {
    byte[] value = new byte[valueBytes];
    long word = stamp;
    int at = 0;
    for (; at <= valueBytes - Long.BYTES; at += Long.BYTES, word = next(word, number)) {
      WORDS.set(value, at, word);
    }
    for (; at < valueBytes; at++, word >>>= Byte.SIZE) {
      value[at] = (byte) word;
    }
    return value;
  }

  /** Whether {@link #value} gives this for the key under some stamp. Allocates nothing. */
  boolean belongsTo(int number, byte @Nullable [] value) {
    if (value == null || value.length != valueBytes) {
      return false;
    }
    long word = (long) WORDS.get(value, 0);
    long difference = 0;
    int at = 0;
    for (; at <= valueBytes - Long.BYTES; at += Long.BYTES, word = next(word, number)) {
      difference |= word ^ (long) WORDS.get(value, at);
    }
    for (; at < valueBytes; at++, word >>>= Byte.SIZE) {
      difference |= (byte) word ^ value[at];
    }
    return difference == 0;
  }

  /** One-to-one in each argument, and without a fixed point at zero. */
  private static long next(long word, int number) {
    return (Long.rotateLeft(word, 29) + number + 1) * 0x9E3779B97F4A7C15L;
  }
}
