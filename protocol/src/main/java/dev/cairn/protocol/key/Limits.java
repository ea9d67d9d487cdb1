package dev.cairn.protocol.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stated limits, which the client and the server check alike. */
public final class Limits {
  public static final int MAX_KEY_BYTES = 8 << 10;
  public static final int MAX_VALUE_BYTES = 8 << 20;
  public static final int MAX_REQUEST_BYTES = 32 << 20;
  public static final int MAX_NAMESPACES = 1_000;

  /** The most commands in a batch, and the most entries in a page of a scan. */
  public static final int MAX_BATCH = 4_096;

  /** A batch or a reply takes no further item once it holds this much. */
  public static final int FULL_BATCH_BYTES = 1 << 20;

  /** The keys and values of one atomic batch. */
  public static final int MAX_ATOMIC_BYTES = 16 << 20;

  /**
   * What each element of a list counts for beyond its bytes, so that size bounds their number too.
   */
  public static final int ELEMENT_BYTES = 64;

  /** The end of the year 9999, so that no sum of a time and a duration overflows. */
  public static final long MAX_TIME_MILLIS = 253_402_300_799_999L;

  /** What an atomic batch may store, counting each value that it rewrites and the change feed. */
  public static final int MAX_BATCH_WRITTEN_BYTES = 48 << 20;

  /** The words of one Redis command, or of all in one transaction. */
  public static final int MAX_WORDS = 200_000;

  /** What each such word counts for beyond its bytes. */
  public static final int WORD_BYTES = 32;

  /** The reply to one Redis command, or to all in one transaction. */
  public static final int MAX_ANSWER_BYTES = 32 << 20;

  private Limits() {}

  public static void checkKey(byte[] key) {
    check("key", key.length, MAX_KEY_BYTES);
  }

  public static void checkSubKey(byte @Nullable [] subKey) {
    check("sub-key", length(subKey), MAX_KEY_BYTES);
  }

  public static void checkKeys(byte[] key, byte @Nullable [] subKey) {
    checkKey(key);
    checkSubKey(subKey);
  }

  public static void checkPage(int entries) {
    if (entries < 1 || entries > MAX_BATCH) {
      throw new IllegalArgumentException(
          "a page holds 1 to " + MAX_BATCH + " entries, not " + entries);
    }
  }

  public static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  public static void checkValue(byte[] value) {
    check("value", value.length, MAX_VALUE_BYTES);
  }

  /** What words count for against a limit on bytes. */
  public static int sizeOf(List<byte[]> words) {
    int bytes = 0;
    for (byte[] word : words) {
      bytes += word.length + WORD_BYTES;
    }
    return bytes;
  }

  public static void checkAtomic(String what, long bytes) {
    check(what, bytes, MAX_ATOMIC_BYTES);
  }

  public static void checkWords(long words) {
    if (words > MAX_WORDS) {
      throw new IllegalArgumentException(tooManyWords(words));
    }
  }

  public static String tooManyWords(long words) {
    return "the command or transaction has " + words + " words, and the limit is " + MAX_WORDS;
  }

  public static void checkMember(byte[] member) {
    check("member", member.length, MAX_KEY_BYTES);
  }

  /** Words for a size that is past its limit. */
  public static String exceeded(String what, long bytes, int limitBytes) {
    String limit =
        limitBytes >= 1 << 20 ? (limitBytes >> 20) + " MiB" : (limitBytes >> 10) + " KiB";
    return "the " + what + " has " + bytes + " bytes, and the limit is " + limit;
  }

  private static void check(String what, long bytes, int limitBytes) {
    if (bytes > limitBytes) {
      throw new IllegalArgumentException(exceeded(what, bytes, limitBytes));
    }
  }
}
