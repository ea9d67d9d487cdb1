package dev.cairn.store.verb;

import static java.util.Comparator.comparingLong;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.command.Item;
import dev.cairn.store.engine.Key;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Unions, intersections and differences, of sets and of sorted sets alike. */
final class Algebra {
  private record Source(MemberSet members, double weight) {
    double weigh(double score) {
      return zeroIfNaN(score * weight);
    }
  }

  private final Call call;

  /** The command's name without its first letter, such as INTERSTORE. */
  private final String operation;

  private final List<Source> sources = new ArrayList<>();
  private final byte @Nullable [] target;
  private DoubleBinaryOperator aggregate = Algebra::sum;
  private boolean withScores;
  private long limit;

  private Algebra(Call call) {
    this.call = call;
    this.operation = call.verb.name().substring(1);
    this.target = operation.endsWith("STORE") ? call.in.next() : null;
  }

  static void ofSets(Call call) {
    Algebra algebra = new Algebra(call);
    List<byte[]> keys = call.verb == Verb.SINTERCARD ? algebra.countedSets() : call.in.rest();
    keys.forEach(key -> algebra.sources.add(new Source(call.members(key, KeyType.SET), 1)));
    algebra.answer(KeyType.SET);
  }

  static void ofSortedSets(Call call) {
    Algebra algebra = new Algebra(call);
    long count = call.in.integer();
    if (count < 1) {
      throw Mistake.of("at least 1 input key is needed for '" + call.verb.label() + "' command");
    }
    for (byte[] key : call.in.next(count)) {
      Item item = call.cell(key).live();
      algebra.sources.add(
          new Source(
              call.members(
                  key, item != null && item.type() == KeyType.SET ? KeyType.SET : KeyType.ZSET),
              1));
    }
    while (call.in.hasMore()) {
      algebra.takeOption(call.in.word());
    }
    algebra.answer(KeyType.ZSET);
  }

  private List<byte[]> countedSets() {
    long count = call.in.atLeast(1, "numkeys should be greater than 0");
    if (count > call.in.left()) {
      throw Mistake.of("Number of keys can't be greater than number of args");
    }
    List<byte[]> keys = call.in.next(count);
    while (call.in.hasMore()) {
      takeOption(call.in.word());
    }
    return keys;
  }

  private void takeOption(String word) {
    boolean counts = operation.endsWith("CARD");
    boolean weighs = !counts && !operation.startsWith("DIFF");
    if (word.equals("LIMIT") && counts) {
      limit = call.in.atLeast(0, "LIMIT can't be negative");
    } else if (word.equals("WITHSCORES") && !counts && target == null) {
      withScores = true;
    } else if (word.equals("WEIGHTS") && weighs && call.in.left() >= sources.size()) {
      sources.replaceAll(
          source -> new Source(source.members, call.in.real("weight value is not a float")));
    } else if (word.equals("AGGREGATE") && weighs) {
      aggregate =
          switch (call.in.word()) {
            case "SUM" -> Algebra::sum;
            case "MIN" -> Math::min;
            case "MAX" -> Math::max;
            default -> throw Mistake.syntax();
          };
    } else {
      throw Mistake.syntax();
    }
  }

  private void answer(KeyType type) {
    if (operation.endsWith("CARD")) {
      long[] count = {0};
      compute((_, _) -> ++count[0] != limit);
      call.out.number(count[0]);
    } else if (type == KeyType.SET && target == null) {
      call.out.set(() ->
          compute((member, _) -> {
            call.out.bulk(member);
            return true;
          }));
    } else {
      List<Scored> result = new ArrayList<>();
      compute((member, score) -> result.add(new Scored(call.hold(member), score)));
      if (target != null) {
        Scored.store(call, target, type, result);
      } else {
        call.out.array(() ->
            result.stream()
                .sorted()
                .forEach(each -> Scored.write(call.out, each.member(), each.score(), withScores)));
      }
    }
  }

  private void compute(MemberSet.Visitor result) {
    if (operation.startsWith("DIFF")) {
      MemberSet first = sources.get(0).members;
      first.walk(
          first.all(),
          false,
          (member, score) ->
              sources.stream().skip(1).anyMatch(other -> other.members.contains(member))
                  || result.visit(member, score));
      return;
    }
    // The smallest goes first, which is also the order in which Redis adds up scores.
    sources.sort(comparingLong(source -> source.members.size()));
    if (operation.startsWith("INTER")) {
      intersect(result);
    } else {
      unite(result);
    }
  }

  private void intersect(MemberSet.Visitor result) {
    Source first = sources.get(0);
    first.members.walk(
        first.members.all(),
        false,
        (member, score) -> {
          double total = first.weigh(score);
          for (Source other : sources.subList(1, sources.size())) {
            Double found = other.members.score(member);
            if (found == null) {
              return true;
            }
            double combined = aggregate.applyAsDouble(total, found * other.weight);
            total = Double.isNaN(combined) ? total : combined;
          }
          return result.visit(member, total);
        });
  }

  private void unite(MemberSet.Visitor result) {
    Map<Key, Double> union = new LinkedHashMap<>();
    for (Source source : sources) {
      source.members.forEach(
          source.members.all(),
          false,
          (member, score) ->
              union.compute(
                  new Key(member),
                  (_, total) -> {
                    if (total == null) {
                      call.hold(member);
                    }
                    return total == null
                        ? source.weigh(score)
                        : aggregate.applyAsDouble(total, source.weigh(score));
                  }));
    }
    union.forEach((member, score) -> result.visit(member.bytes(), score));
  }

  private static double sum(double one, double other) {
    return zeroIfNaN(one + other);
  }

  private static double zeroIfNaN(double number) {
    return Double.isNaN(number) ? 0 : number;
  }
}
