package dev.cairn.store.verb;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.Ranks;
import dev.cairn.store.collection.Sequence;
import dev.cairn.store.engine.Overlay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The commands on a list. */
final class Lists {
  private Lists() {}

  static void run(Call call) {
    Arguments in = call.in;
    RespWriter out = call.out;
    switch (call.verb) {
      case LLEN -> out.number(call.list(in.next()).size());
      case LPUSH, LPUSHX, RPUSH, RPUSHX -> push(call, call.list(in.next()));
      case LPOP, RPOP -> pop(call, in.next());
      case BLPOP, BRPOP ->
          Pop.fromFirst(
              call,
              call.statement.keys(),
              call::list,
              list -> list.pop(call.verb == Verb.BLPOP, 1, out::bulk));
      case LMPOP, BLMPOP -> {
        Pop pop = Pop.parse(call, "LEFT", "RIGHT");
        Pop.fromFirst(
            call,
            pop.keys(),
            call::list,
            list -> out.array(() -> list.pop(pop.front(), pop.count(), out::bulk)));
      }
      case LMOVE, BLMOVE ->
          move(call, in.next(), in.next(), in.either("LEFT", "RIGHT"), in.either("LEFT", "RIGHT"));
      case RPOPLPUSH, BRPOPLPUSH -> move(call, in.next(), in.next(), false, true);
      case LINDEX -> get(call, call.list(in.next()));
      case LSET -> set(call, call.list(in.next()));
      case LRANGE, LTRIM -> range(call, in.next(), in.integer(), in.integer());
      case LINSERT -> insert(call, in.next(), in.either("BEFORE", "AFTER"), in.next(), in.next());
      case LREM -> remove(call, in.next(), in.signed(), in.next());
      case LPOS -> find(call, in.next(), in.next());
      default -> throw call.misrouted();
    }
  }

  private static void push(Call call, Sequence list) {
    if (!list.isEmpty() || call.verb == Verb.LPUSH || call.verb == Verb.RPUSH) {
      list.push(call.verb == Verb.LPUSH || call.verb == Verb.LPUSHX, call.in.rest());
    }
    call.out.number(list.size());
  }

  private static void pop(Call call, byte[] key) {
    if (call.in.left() > 1) {
      throw Mistake.arity(call.verb.label());
    }
    boolean single = !call.in.hasMore();
    long count = single ? 1 : call.in.count();
    Sequence list = call.list(key);
    Runnable pop = () -> list.pop(call.verb == Verb.LPOP, count, call.out::bulk);
    if (list.isEmpty() && single) {
      call.out.nil();
    } else if (list.isEmpty()) {
      call.out.nilArray();
    } else if (single) {
      pop.run();
    } else {
      call.out.array(pop);
    }
  }

  private static void move(Call call, byte[] from, byte[] to, boolean fromFront, boolean toFront) {
    if (call.verb.blocks()) {
      call.statement.timeoutMillis();
    }
    Sequence source = call.list(from);
    if (source.isEmpty()) {
      call.out.nil();
      return;
    }
    List<byte[]> moved = new ArrayList<>(1);
    source.pop(fromFront, 1, moved::add);
    call.list(to).push(toFront, moved);
    call.out.bulk(moved.get(0));
  }

  private static Ranks place(Call call, Sequence list) {
    long index = call.in.integer();
    return Ranks.between(index, index, list.size());
  }

  private static void get(Call call, Sequence list) {
    Ranks place = list.isEmpty() ? Ranks.NONE : place(call, list);
    if (place.size() == 0) {
      call.out.nil();
    }
    list.forEach(place, false, call.out::bulk);
  }

  private static void set(Call call, Sequence list) {
    if (list.isEmpty()) {
      throw Mistake.of("no such key");
    }
    Ranks place = place(call, list);
    if (place.size() == 0) {
      throw Mistake.of("index out of range");
    }
    list.replace(place, call.in.rest());
    call.out.ok();
  }

  private static void range(Call call, byte[] key, long first, long last) {
    Sequence list = call.list(key);
    Ranks range = Ranks.between(first, last, list.size());
    if (call.verb == Verb.LRANGE) {
      call.out.array(() -> list.forEach(range, false, call.out::bulk));
    } else {
      list.remove(new Ranks(range.to(), list.size()));
      list.remove(new Ranks(0, range.from()));
      call.out.ok();
    }
  }

  private static void insert(Call call, byte[] key, boolean before, byte[] pivot, byte[] value) {
    Sequence list = call.list(key);
    List<Long> found = indexes(call, list, pivot, false, list.size(), 0, 1);
    found.forEach(index -> list.replace(Ranks.at(before ? index : index + 1), List.of(value)));
    call.out.number(found.isEmpty() && !list.isEmpty() ? -1 : list.size());
  }

  private static void remove(Call call, byte[] key, long count, byte[] value) {
    Sequence list = call.list(key);
    List<Long> found = indexes(call, list, value, count < 0, list.size(), 0, Math.abs(count));
    found.stream().sorted(Comparator.reverseOrder()).forEach(index -> list.remove(Ranks.of(index)));
    call.out.number(found.size());
  }

  private static void find(Call call, byte[] key, byte[] value) {
    long rank = 1;
    long count = -1;
    long within = 0;
    while (call.in.hasMore()) {
      switch (call.in.word()) {
        case "RANK" -> rank = call.in.signed();
        case "COUNT" -> count = call.in.atLeast(0, "COUNT can't be negative");
        case "MAXLEN" -> within = call.in.atLeast(0, "MAXLEN can't be negative");
        default -> throw Mistake.syntax();
      }
      if (rank == 0) {
        throw Mistake.of(
            "RANK can't be zero: use 1 to start from the first match, 2 from the second ... or use negative to start from the end of the list");
      }
    }
    Sequence list = call.list(key);
    List<Long> found =
        indexes(
            call,
            list,
            value,
            rank < 0,
            within == 0 ? list.size() : within,
            Math.abs(rank) - 1,
            Math.abs(count));
    if (count >= 0) {
      call.out.array(() -> found.forEach(call.out::number));
    } else if (found.isEmpty()) {
      call.out.nil();
    } else {
      call.out.number(found.get(0));
    }
  }

  /**
   * Where a value is among so many elements from one end: past some matches, and up to a count or
   * 0.
   */
  private static List<Long> indexes(
      Call call,
      Sequence list,
      byte[] value,
      boolean fromEnd,
      long within,
      long passed,
      long count) {
    List<Long> found = new ArrayList<>();
    long[] index = {fromEnd ? list.size() - 1 : 0};
    long[] matches = {0};
    list.walk(
        list.all().limit(0, within, fromEnd),
        fromEnd,
        element -> {
          if (Arrays.equals(element, value) && matches[0]++ >= passed) {
            call.hold(Overlay.ABSENT);
            found.add(index[0]);
          }
          index[0] += fromEnd ? -1 : 1;
          return count == 0 || found.size() < count;
        });
    return found;
  }
}
