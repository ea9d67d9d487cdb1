package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.collection.Ranks;
import dev.cairn.store.engine.Overlay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The commands on a range of a sorted set. Each turns its ends into ranks. */
final class Ranges {
  private enum By {
    RANK,
    SCORE,
    LEX
  }

  private final Call call;
  private By by;
  private boolean reversed;
  private boolean withScores;
  private long offset;
  private long count = -1;

  private Ranges(Call call) {
    this.call = call;
    this.reversed = call.verb.name().startsWith("ZREV");
    this.by =
        switch (call.verb) {
          case ZCOUNT, ZRANGEBYSCORE, ZREVRANGEBYSCORE, ZREMRANGEBYSCORE -> By.SCORE;
          case ZLEXCOUNT, ZRANGEBYLEX, ZREVRANGEBYLEX, ZREMRANGEBYLEX -> By.LEX;
          default -> By.RANK;
        };
  }

  static void run(Call call) {
    byte[] target = call.verb == Verb.ZRANGESTORE ? call.in.next() : null;
    new Ranges(call).run(target, call.in.next(), call.in.next(), call.in.next());
  }

  private void run(byte @Nullable [] target, byte[] key, byte[] start, byte[] stop) {
    takeOptions();
    Function<MemberSet, Ranks> range =
        by == By.RANK
            ? byRank(start, stop)
            : between(reversed ? stop : start, reversed ? start : stop);
    MemberSet set = SortedSets.open(call, key);
    Ranks ranks = range.apply(set);
    if (target != null) {
      List<Scored> copied = new ArrayList<>();
      set.forEach(
          ranks, false, (member, score) -> copied.add(new Scored(call.hold(member), score)));
      Scored.store(call, target, KeyType.ZSET, copied);
    } else if (call.verb.effect() == Verb.Effect.FREES) {
      set.remove(ranks);
      call.out.number(ranks.size());
    } else if (call.verb == Verb.ZCOUNT || call.verb == Verb.ZLEXCOUNT) {
      call.out.number(ranks.size());
    } else {
      call.out.array(() ->
          set.forEach(
              ranks,
              reversed,
              (member, score) -> Scored.write(call.out, member, score, withScores)));
    }
  }

  private void takeOptions() {
    boolean open = call.verb == Verb.ZRANGE || call.verb == Verb.ZRANGESTORE;
    while (call.in.hasMore()) {
      String word = call.in.word();
      if (word.equals("WITHSCORES") && call.verb != Verb.ZRANGESTORE) {
        withScores = true;
      } else if (word.equals("LIMIT") && call.in.left() >= 2) {
        offset = call.in.integer();
        count = call.in.integer();
      } else if (word.equals("REV") && open && !reversed) {
        reversed = true;
      } else if ((word.equals("BYSCORE") || word.equals("BYLEX")) && open && by == By.RANK) {
        by = word.equals("BYLEX") ? By.LEX : By.SCORE;
      } else {
        throw Mistake.syntax();
      }
    }
    if (count != -1 && by == By.RANK) {
      throw Mistake.of(
          "syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    } else if (withScores && by == By.LEX) {
      throw Mistake.of("syntax error, WITHSCORES not supported in combination with BYLEX");
    }
  }

  private Function<MemberSet, Ranks> byRank(byte[] start, byte[] stop) {
    long first = Arguments.integer(start, Arguments.NOT_AN_INTEGER);
    long last = Arguments.integer(stop, Arguments.NOT_AN_INTEGER);
    return set -> {
      Ranks ranks = Ranks.between(first, last, set.size());
      return set.all().limit(ranks.from(), ranks.size(), reversed);
    };
  }

  private Function<MemberSet, Ranks> between(byte[] min, byte[] max) {
    ToLongFunction<MemberSet> from = by == By.SCORE ? scoreEnd(min, false) : lexEnd(min, false);
    ToLongFunction<MemberSet> to = by == By.SCORE ? scoreEnd(max, true) : lexEnd(max, true);
    return set ->
        offset < 0
            ? Ranks.NONE
            : new Ranks(from.applyAsLong(set), to.applyAsLong(set))
                .limit(offset, count < 0 ? Long.MAX_VALUE : count, reversed);
  }

  private static ToLongFunction<MemberSet> scoreEnd(byte[] text, boolean upper) {
    boolean open = text.length > 0 && text[0] == '(';
    byte[] number = Arrays.copyOfRange(text, open ? 1 : 0, text.length);
    double score =
        number.length == 0
            ? 0
            : Numerals.real(number).orElseThrow(() -> Mistake.of("min or max is not a float"));
    if (open == upper) {
      return set -> set.rank(score, Overlay.ABSENT);
    }
    return set ->
        score == Double.POSITIVE_INFINITY
            ? set.size()
            : set.rank(Math.nextUp(score), Overlay.ABSENT);
  }

  /** Such a range has a meaning only where all scores are the same, so the first stands for all. */
  private static ToLongFunction<MemberSet> lexEnd(byte[] text, boolean upper) {
    if (text.length == 1 && (text[0] == '-' || text[0] == '+')) {
      return set -> text[0] == '-' ? 0 : set.size();
    } else if (text.length == 0 || (text[0] != '(' && text[0] != '[')) {
      throw Mistake.of("min or max not valid string range item");
    }
    // Nothing sorts between a member and the same with a zero after it.
    byte[] member = Arrays.copyOfRange(text, 1, text.length + ((text[0] == '(') == upper ? 0 : 1));
    return set -> {
      double[] lowest = {0};
      set.forEach(set.all().limit(0, 1, false), false, (_, score) -> lowest[0] = score);
      return set.rank(lowest[0], member);
    };
  }
}
