package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.collection.Ranks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands on single members and the ends of a sorted set. */
final class SortedSets {
  private static final Set<String> ADD_OPTIONS = Set.of("NX", "XX", "GT", "LT", "CH", "INCR");

  private SortedSets() {}

  static void run(Call call) {
    Arguments in = call.in;
    RespWriter out = call.out;
    switch (call.verb) {
      case ZCARD -> out.number(open(call, in.next()).size());
      case ZADD, ZINCRBY -> add(call, in.next());
      case ZREM -> Sets.remove(call, open(call, in.next()));
      case ZSCORE -> score(out, open(call, in.next()).score(in.next()));
      case ZMSCORE -> {
        MemberSet set = open(call, in.next());
        out.array(() -> in.rest().forEach(member -> score(out, set.score(member))));
      }
      case ZRANK, ZREVRANK -> rank(call, in.next(), in.next());
      case ZPOPMIN, ZPOPMAX -> pop(call, in.next());
      case BZPOPMIN, BZPOPMAX ->
          Pop.fromFirst(
              call,
              call.statement.keys(),
              key -> open(call, key),
              set -> pop(set, call.verb == Verb.BZPOPMIN, 1, out, Runnable::run));
      case ZMPOP, BZMPOP -> {
        Pop pop = Pop.parse(call, "MIN", "MAX");
        Pop.fromFirst(
            call,
            pop.keys(),
            key -> open(call, key),
            set -> out.array(() -> pop(set, pop.front(), pop.count(), out, out::array)));
      }
      case ZRANDMEMBER -> {
        byte[] key = in.next();
        Sample.parse(call, "WITHSCORES").answer(call, open(call, key));
      }
      case ZSCAN -> Scans.members(call, in.next(), KeyType.ZSET);
      case ZDIFF, ZDIFFSTORE, ZINTER, ZINTERCARD, ZINTERSTORE, ZUNION, ZUNIONSTORE ->
          Algebra.ofSortedSets(call);
      default -> Ranges.run(call);
    }
  }

  static MemberSet open(Call call, byte[] key) {
    return call.members(key, KeyType.ZSET);
  }

  private static void score(RespWriter out, @Nullable Double score) {
    if (score == null) {
      out.nil();
    } else {
      out.real(score);
    }
  }

  private static void add(Call call, byte[] key) {
    Set<String> options = addOptions(call);
    List<Scored> given = new ArrayList<>();
    while (call.in.hasMore()) {
      double score = call.in.real(Arguments.NOT_A_FLOAT);
      given.add(new Scored(call.in.next(), score));
    }
    MemberSet set = open(call, key);
    long counted = 0;
    Double last = null;
    for (Scored each : given) {
      Double old = set.score(each.member());
      double score = old != null && options.contains("INCR") ? old + each.score() : each.score();
      if (options.contains(old == null ? "XX" : "NX")) {
        continue;
      } else if (Double.isNaN(score)) {
        throw Mistake.of("resulting score is not a number (NaN)");
      } else if (old != null
          && ((options.contains("GT") && score <= old)
              || (options.contains("LT") && score >= old))) {
        continue;
      } else if (old == null || old != score) {
        counted += set.put(each.member(), score) || options.contains("CH") ? 1 : 0;
      }
      last = score;
    }
    if (options.contains("INCR")) {
      score(call.out, last);
    } else {
      call.out.number(counted);
    }
  }

  private static Set<String> addOptions(Call call) {
    Set<String> options = new HashSet<>(call.verb == Verb.ZINCRBY ? Set.of("INCR") : Set.of());
    while (call.in.hasMore() && ADD_OPTIONS.contains(call.in.peek())) {
      options.add(call.in.word());
    }
    if (!call.in.hasMore() || call.in.left() % 2 != 0) {
      throw Mistake.syntax();
    } else if (options.contains("NX") && options.contains("XX")) {
      throw Mistake.of("XX and NX options at the same time are not compatible");
    } else if (options.size() > 1
        && Stream.of("NX", "GT", "LT").filter(options::contains).count() > 1) {
      throw Mistake.of("GT, LT, and/or NX options at the same time are not compatible");
    } else if (options.contains("INCR") && call.in.left() > 2) {
      throw Mistake.of("INCR option supports a single increment-element pair");
    }
    return options;
  }

  private static void rank(Call call, byte[] key, byte[] member) {
    if (call.in.left() > 1) {
      throw Mistake.arity(call.verb.label());
    }
    boolean withScore = call.in.take("WITHSCORE");
    call.in.end();
    MemberSet set = open(call, key);
    Double score = set.score(member);
    if (score == null && withScore) {
      call.out.nilArray();
    } else if (score == null) {
      call.out.nil();
    } else {
      long before = set.rank(score, member);
      long rank = call.verb == Verb.ZRANK ? before : set.size() - 1 - before;
      if (withScore) {
        call.out.array(() -> {
          call.out.number(rank);
          call.out.real(score);
        });
      } else {
        call.out.number(rank);
      }
    }
  }

  private static void pop(Call call, byte[] key) {
    if (call.in.left() > 1) {
      throw Mistake.syntax();
    }
    boolean single = !call.in.hasMore();
    long count = single ? 1 : call.in.count();
    call.out.array(() ->
        pop(
            open(call, key),
            call.verb == Verb.ZPOPMIN,
            count,
            call.out,
            single ? Runnable::run : call.out::pair));
  }

  /** Each member is written with its score, within whatever {@code wrapping} makes of them. */
  private static void pop(
      MemberSet set, boolean lowest, long count, RespWriter out, Consumer<Runnable> wrapping) {
    Ranks ranks = set.all().limit(0, count, !lowest);
    set.forEach(
        ranks,
        !lowest,
        (member, score) ->
            wrapping.accept(() -> {
              out.bulk(member);
              out.real(score);
            }));
    set.remove(ranks);
  }
}
