package dev.cairn.protocol.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;

/** A command's arguments, taken one after another. One that does not suit is a {@link Mistake}. */
public final class Arguments {
  public static final String NOT_AN_INTEGER = "value is not an integer or out of range";
  public static final String NOT_A_FLOAT = "value is not a valid float";

  /** As much of a user's word as a message repeats. */
  private static final int MAX_SHOWN_BYTES = 128;

  private final List<byte[]> all;
  private int at;

  public Arguments(List<byte[]> all) {
    this.all = all;
  }

  /** The start of a word, a character for each byte. */
  public static String shown(byte[] word) {
    return new String(word, 0, Math.min(word.length, MAX_SHOWN_BYTES), ISO_8859_1);
  }

  /** The start of a word, with its ASCII letters in upper case. */
  public static String upper(byte[] word) {
    byte[] upper = Arrays.copyOf(word, Math.min(word.length, MAX_SHOWN_BYTES));
    for (int i = 0; i < upper.length; i++) {
      if (upper[i] >= 'a' && upper[i] <= 'z') {
        upper[i] = (byte) (upper[i] - 'a' + 'A');
      }
    }
    return new String(upper, ISO_8859_1);
  }

  public static long integer(byte[] text, String otherwise) {
    return Numerals.integer(text).orElseThrow(() -> Mistake.of(otherwise));
  }

  public long integer() {
    return integer(next(), NOT_AN_INTEGER);
  }

  /** An integer that can be negated. */
  public long signed() {
    long number = integer();
    if (number == Long.MIN_VALUE) {
      throw Mistake.of(
          "value is out of range, value must between "
              + -Long.MAX_VALUE
              + " and "
              + Long.MAX_VALUE);
    }
    return number;
  }

  public long atLeast(long least, String otherwise) {
    return between(least, Long.MAX_VALUE, otherwise);
  }

  public long between(long least, long most, String otherwise) {
    long number = integer(next(), otherwise);
    if (number < least || number > most) {
      throw Mistake.of(otherwise);
    }
    return number;
  }

  public long count() {
    return atLeast(0, "value is out of range, must be positive");
  }

  public double real(String otherwise) {
    return Numerals.real(next()).orElseThrow(() -> Mistake.of(otherwise));
  }

  public int left() {
    return all.size() - at;
  }

  public boolean hasMore() {
    return at < all.size();
  }

  public byte[] next() {
    if (!hasMore()) {
      throw Mistake.syntax();
    }
    return all.get(at++);
  }

  public List<byte[]> next(long count) {
    if (count > left()) {
      throw Mistake.syntax();
    }
    at += (int) count;
    return all.subList(at - (int) count, at);
  }

  public List<byte[]> rest() {
    return next(left());
  }

  /** The next, in upper case. */
  public String word() {
    return upper(next());
  }

  /** The next, in upper case, which is not taken. */
  public String peek() {
    return upper(all.get(at));
  }

  /** The one taken last, for a message. */
  public String previous() {
    return shown(all.get(at - 1));
  }

  /** Takes the next if it is this word. */
  public boolean take(String word) {
    boolean found = hasMore() && peek().equals(word);
    at += found ? 1 : 0;
    return found;
  }

  /** Takes one of two words, and says whether it was the first. */
  public boolean either(String first, String second) {
    String word = word();
    if (!word.equals(first) && !word.equals(second)) {
      throw Mistake.syntax();
    }
    return word.equals(first);
  }

  public void end() {
    if (hasMore()) {
      throw Mistake.syntax();
    }
  }
}
