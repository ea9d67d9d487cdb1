package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.collection.Ranks;

/** The commands on a set. */
final class Sets {
  private Sets() {}

  static void run(Call call) {
    Arguments in = call.in;
    RespWriter out = call.out;
    switch (call.verb) {
      case SCARD -> out.number(next(call).size());
      case SADD -> {
        MemberSet set = next(call);
        out.number(in.rest().stream().filter(member -> set.put(member, 1)).count());
      }
      case SREM -> remove(call, next(call));
      case SISMEMBER -> out.flag(next(call).contains(in.next()));
      case SMISMEMBER -> {
        MemberSet set = next(call);
        out.array(() -> in.rest().forEach(member -> out.flag(set.contains(member))));
      }
      case SMEMBERS -> {
        MemberSet set = next(call);
        out.set(() -> set.forEach(set.all(), false, (member, _) -> out.bulk(member)));
      }
      case SMOVE -> move(call, next(call), in.next(), in.next());
      case SPOP, SRANDMEMBER -> draw(call, in.next());
      case SSCAN -> Scans.members(call, in.next(), KeyType.SET);
      case SDIFF, SDIFFSTORE, SINTER, SINTERCARD, SINTERSTORE, SUNION, SUNIONSTORE ->
          Algebra.ofSets(call);
      default -> throw call.misrouted();
    }
  }

  static void remove(Call call, MemberSet set) {
    call.out.number(call.in.rest().stream().filter(set::remove).count());
  }

  private static MemberSet next(Call call) {
    return call.members(call.in.next(), KeyType.SET);
  }

  private static void move(Call call, MemberSet source, byte[] to, byte[] member) {
    MemberSet target = source.isEmpty() ? source : call.members(to, KeyType.SET);
    boolean found = source.contains(member);
    if (found && !source.equals(target)) {
      source.remove(member);
      target.put(member, 1);
    }
    call.out.flag(found);
  }

  private static void draw(Call call, byte[] key) {
    if (call.in.left() > 1) {
      throw Mistake.syntax();
    } else if (call.verb == Verb.SRANDMEMBER) {
      Sample.parse(call, "").answer(call, call.members(key, KeyType.SET));
      return;
    }
    boolean single = !call.in.hasMore();
    long count = single ? 1 : call.in.count();
    MemberSet set = call.members(key, KeyType.SET);
    Runnable pop =
        () -> {
          for (long i = 0; i < count && !set.isEmpty(); ) {
            Ranks taken = count - i >= set.size() ? set.all() : Ranks.of(call.draw(set.size()));
            set.forEach(taken, false, (member, _) -> call.out.bulk(member));
            set.remove(taken);
            i += taken.size();
          }
        };
    if (!single) {
      call.out.set(pop);
    } else if (set.isEmpty()) {
      call.out.nil();
    } else {
      pop.run();
    }
  }
}
