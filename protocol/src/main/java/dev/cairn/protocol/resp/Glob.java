package dev.cairn.protocol.resp;

import dev.cairn.protocol.key.Limits;
import java.util.Arrays;

/**
 * One of Redis's patterns, with {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]} and backslashes.
 */
public record Glob(byte[] pattern) {
  public static final Glob ANY = new Glob(new byte[] {'*'});

  /** Matching can take as long as its length times that of the text. */
  private static final int MAX_BYTES = 1 << 10;

  private static final int NO_MATCH = -1;

  public Glob {
    if (pattern.length > MAX_BYTES) {
      throw Mistake.of(Limits.exceeded("pattern", pattern.length, MAX_BYTES));
    }
  }

  /** What all its matches begin with. */
  public byte[] prefix() {
    int length = 0;
    while (length < pattern.length && "*?[\\".indexOf(pattern[length]) < 0) {
      length++;
    }
    return Arrays.copyOf(pattern, length);
  }

  /** Only the last star is ever tried again, so no pattern takes exponential time. */
  public boolean matches(byte[] text) {
    int afterStar = NO_MATCH;
    int resume = 0;
    int at = 0;
    for (int i = 0; i < text.length || at < pattern.length; ) {
      if (at < pattern.length && pattern[at] == '*') {
        afterStar = ++at;
        resume = i;
        if (at == pattern.length) {
          return true;
        }
        continue;
      }
      at = at < pattern.length && i < text.length ? step(at, text[i++]) : NO_MATCH;
      if (at == NO_MATCH) {
        if (afterStar == NO_MATCH || resume == text.length) {
          return false;
        }
        at = afterStar;
        i = ++resume;
      }
    }
    return true;
  }

  /** The place after the element at {@code at}, if that matches. */
  private int step(int at, byte found) {
    if (pattern[at] == '[') {
      return inClass(at + 1, found);
    }
    int literal = pattern[at] == '\\' && at + 1 < pattern.length ? at + 1 : at;
    return pattern[at] == '?' || pattern[literal] == found ? literal + 1 : NO_MATCH;
  }

  private int inClass(int start, byte found) {
    boolean negated = start < pattern.length && pattern[start] == '^';
    boolean member = false;
    int at = negated ? start + 1 : start;
    for (; at < pattern.length && pattern[at] != ']'; at++) {
      if (pattern[at] == '\\' && at + 1 < pattern.length) {
        member |= pattern[++at] == found;
      } else if (at + 2 < pattern.length && pattern[at + 1] == '-') {
        member |=
            Math.min(pattern[at], pattern[at + 2]) <= found
                && found <= Math.max(pattern[at], pattern[at + 2]);
        at += 2;
      } else {
        member |= pattern[at] == found;
      }
    }
    return member != negated ? Math.min(at + 1, pattern.length) : NO_MATCH;
  }
}
