package dev.cairn.store.verb;

import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.Hash;
import dev.cairn.store.command.Cell;
import dev.cairn.store.engine.Overlay;
import java.util.ArrayList;
import java.util.List;

/** The commands on a hash, whose fields are the key's sub-keys. */
final class Hashes {
  /** A sample is drawn from at least so many neighbouring fields. */
  private static final int MIN_POOL = 128;

  private Hashes() {}

  static void run(Call call) {
    Arguments in = call.in;
    RespWriter out = call.out;
    byte[] key = in.next();
    switch (call.verb) {
      case HGET -> out.bulk(call.hash(key).field(in.next()).value());
      case HEXISTS -> out.flag(call.hash(key).field(in.next()).live() != null);
      case HSTRLEN -> out.number(Strings.length(call.hash(key).field(in.next())));
      case HLEN -> out.number(call.hash(key).size());
      case HMGET -> {
        Hash hash = call.hash(key);
        out.array(() -> in.rest().forEach(name -> out.bulk(hash.field(name).value())));
      }
      case HKEYS -> out.array(() -> call.hash(key).forEach((name, _) -> out.bulk(name)));
      case HVALS -> out.array(() -> call.hash(key).forEach((_, field) -> out.bulk(field.value())));
      case HGETALL ->
          out.map(() ->
              call.hash(key)
                  .forEach((name, field) -> {
                    out.bulk(name);
                    out.bulk(field.value());
                  }));
      case HSET, HMSET, HSETNX -> set(call, key);
      case HDEL -> {
        Hash hash = call.hash(key);
        out.number(in.rest().stream().filter(name -> hash.field(name).erase()).count());
      }
      case HINCRBY -> {
        byte[] name = in.next();
        long delta = in.integer();
        Strings.add(call, call.hash(key).field(name), delta, "hash value is not an integer");
      }
      case HINCRBYFLOAT -> {
        byte[] name = in.next();
        byte[] delta = in.next();
        if (Strings.term(call, delta, Arguments.NOT_A_FLOAT).isEmpty()) {
          throw Mistake.of("value is NaN or Infinity");
        }
        Strings.addReal(call, call.hash(key).field(name), delta, "hash value is not a float");
      }
      case HEXPIRE, HPEXPIRE, HEXPIREAT, HPEXPIREAT -> Expiries.expireFields(call, call.hash(key));
      case HTTL, HPTTL, HEXPIRETIME, HPEXPIRETIME, HPERSIST ->
          Expiries.tellFields(call, call.hash(key));
      case HRANDFIELD -> sample(call, key);
      case HSCAN -> Scans.fields(call, key);
      default -> throw call.misrouted();
    }
  }

  private static void set(Call call, byte[] key) {
    if (call.in.left() % 2 != 0) {
      throw Mistake.arity(call.verb.label());
    }
    Hash hash = call.hash(key);
    long added = 0;
    while (call.in.hasMore()) {
      Cell field = hash.field(call.in.next());
      byte[] value = call.in.next();
      boolean isNew = field.live() == null;
      if (isNew || call.verb != Verb.HSETNX) {
        field.set(value, null);
      }
      added += isNew ? 1 : 0;
    }
    if (call.verb == Verb.HMSET) {
      call.out.ok();
    } else {
      call.out.number(added);
    }
  }

  private static void sample(Call call, byte[] key) {
    Sample sample = Sample.parse(call, "WITHVALUES");
    Hash hash = call.hash(key);
    long wanted = Math.max(MIN_POOL, Math.abs(sample.count()));
    byte[] start = hash.size() > wanted ? hash.anyField(() -> call.draw(2) == 0) : Overlay.ABSENT;
    List<byte[]> pool = new ArrayList<>();
    for (SubRange part : List.of(new SubRange(start, null), new SubRange(null, start))) {
      hash.walk(part, false, (name, _) -> pool.size() < wanted && pool.add(call.hold(name)));
    }
    sample.answer(
        call,
        pool.size(),
        rank -> {
          call.out.bulk(pool.get((int) rank));
          if (sample.paired()) {
            call.out.bulk(hash.field(pool.get((int) rank)).value());
          }
        });
  }
}
