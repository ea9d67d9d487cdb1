package dev.cairn.store.verb;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.command.Refused;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** LCS: the longest subsequence that two strings have in common. */
final class Subsequence {
  private static final long MAX_CELLS = 16 << 20;

  /** A stretch that both strings have, by where it starts in each. */
  private record Match(int inFirst, int inSecond, int length) {}

  private Subsequence() {}

  static void run(Call call) {
    byte[] first = value(call);
    byte[] second = value(call);
    Set<String> options = new HashSet<>();
    long minLength = 0;
    while (call.in.hasMore()) {
      String word = call.in.word();
      if (word.equals("MINMATCHLEN")) {
        minLength = call.in.integer();
      } else if (Set.of("LEN", "IDX", "WITHMATCHLEN").contains(word)) {
        options.add(word);
      } else {
        throw Mistake.syntax();
      }
    }
    if (options.contains("LEN") && options.contains("IDX")) {
      throw Mistake.of("If you want both the length and indexes, please just use IDX.");
    }
    List<Match> matches = matches(first, second, call);
    int length = matches.stream().mapToInt(Match::length).sum();
    if (options.contains("IDX")) {
      long least = minLength;
      call.out.map(() -> {
        call.out.text("matches");
        call.out.array(() ->
            matches.stream()
                .filter(match -> match.length >= least)
                .forEach(match -> describe(match, options.contains("WITHMATCHLEN"), call.out)));
        call.out.text("len");
        call.out.number(length);
      });
    } else if (options.contains("LEN")) {
      call.out.number(length);
    } else {
      byte[] common = new byte[length];
      int end = length;
      for (Match match : matches) {
        end -= match.length;
        ByteBuffer.wrap(common).put(end, first, match.inFirst, match.length);
      }
      call.out.bulk(common);
    }
  }

  private static byte[] value(Call call) {
    KeyCell cell = call.cell(call.in.next());
    Item item = cell.live();
    if (item != null && item.isCollection()) {
      throw Mistake.of("The specified keys must contain string values");
    }
    return Strings.valueOrEmpty(cell);
  }

  /** The last first. */
  private static List<Match> matches(byte[] first, byte[] second, Call call) {
    int width = second.length + 1;
    if ((first.length + 1L) * width > MAX_CELLS) {
      throw new Refused(Refusal.WORKS_TOO_MUCH);
    }
    char[] longest = new char[(first.length + 1) * width];
    call.keys.spend(16L * longest.length);
    for (int i = 1; i <= first.length; i++) {
      for (int j = 1, at = i * width + 1; j < width; j++, at++) {
        longest[at] =
            (char)
                (first[i - 1] == second[j - 1]
                    ? longest[at - width - 1] + 1
                    : Math.max(longest[at - width], longest[at - 1]));
      }
    }
    List<Match> matches = new ArrayList<>();
    int i = first.length;
    int j = second.length;
    while (i > 0 && j > 0) {
      int length = 0;
      for (; i > 0 && j > 0 && first[i - 1] == second[j - 1]; i--, j--) {
        length++;
      }
      if (length > 0) {
        matches.add(new Match(i, j, length));
      } else if (longest[(i - 1) * width + j] > longest[i * width + j - 1]) {
        i--;
      } else {
        j--;
      }
    }
    return matches;
  }

  private static void describe(Match match, boolean withLength, RespWriter out) {
    out.array(() -> {
      for (long start : new long[] {match.inFirst, match.inSecond}) {
        out.array(() -> {
          out.number(start);
          out.number(start + match.length - 1);
        });
      }
      if (withLength) {
        out.number(match.length);
      }
    });
  }
}
