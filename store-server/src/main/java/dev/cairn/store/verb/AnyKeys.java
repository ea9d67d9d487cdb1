package dev.cairn.store.verb;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import java.util.Arrays;

/** The commands on keys of any type. */
final class AnyKeys {
  private AnyKeys() {}

  static void run(Call call) {
    Arguments in = call.in;
    RespWriter out = call.out;
    switch (call.verb) {
      case EXISTS, TOUCH ->
          out.number(in.rest().stream().filter(key -> call.cell(key).live() != null).count());
      case DEL, UNLINK -> {
        call.statement.keys().forEach(call::cell);
        out.number(in.rest().stream().filter(key -> call.cell(key).erase()).count());
      }
      case TYPE -> {
        Item item = call.cell(in.next()).live();
        out.status(item == null ? "none" : item.type().label());
      }
      case WATCH ->
          out.array(() ->
              in.rest()
                  .forEach(key -> {
                    Item item = call.cell(key).live();
                    out.number(item == null ? Write.ABSENT : item.version());
                  }));
      case TTL, PTTL, EXPIRETIME, PEXPIRETIME ->
          out.number(Clock.of(call.verb).tell(call.cell(in.next()).live(), false, call));
      case EXPIRE, PEXPIRE, EXPIREAT, PEXPIREAT -> Expiries.expireKey(call, in.next(), in.next());
      case PERSIST -> out.flag(Expiries.persist(call.cell(in.next())) > 0);
      case RENAME, RENAMENX -> rename(call, in.next(), in.next());
      case COPY -> copy(call, in.next(), in.next());
      case MOVE -> move(call, in.next());
      case SORT, SORT_RO -> Sorting.run(call);
      case SCAN -> Scans.keys(call);
      default -> throw call.misrouted();
    }
  }

  /** Elements are stored under their collection's life, and so stay where they are. */
  private static void rename(Call call, byte[] from, byte[] to) {
    KeyCell source = call.cell(from);
    KeyCell target = call.cell(to);
    Item item = source.live();
    if (item == null) {
      throw Mistake.of("no such key");
    }
    boolean moves = !Arrays.equals(from, to) && (call.verb == Verb.RENAME || target.live() == null);
    if (moves) {
      source.depart();
      target.arrive(version -> item.renewed(version, item.expiresAtMillis()));
    }
    if (call.verb == Verb.RENAME) {
      call.out.ok();
    } else {
      call.out.flag(moves);
    }
  }

  private static void copy(Call call, byte[] from, byte[] to) {
    boolean replace = false;
    while (call.in.hasMore()) {
      if (call.in.either("REPLACE", "DB")) {
        replace = true;
      } else {
        call.in.next();
      }
    }
    call.cell(to);
    call.out.flag(copy(call, call.cell(from), to, replace));
  }

  private static boolean copy(Call call, KeyCell source, byte[] to, boolean replace) {
    int into = call.statement.into() == 0 ? call.keys.tenant.id() : call.statement.into();
    if (into == call.keys.tenant.id() && Arrays.equals(source.key, to)) {
      throw Mistake.of("source and destination objects are the same");
    }
    return call.keys.across(
        into,
        keys -> {
          KeyCell target = new KeyCell(keys, to);
          boolean copies = source.live() != null && (replace || target.live() == null);
          if (copies) {
            duplicate(source, target);
          }
          return copies;
        });
  }

  private static void move(Call call, byte[] key) {
    KeyCell source = call.cell(key);
    call.out.flag(copy(call, source, key, false) && source.erase());
  }

  private static void duplicate(KeyCell source, KeyCell target) {
    Item item = requireNonNull(source.live());
    Item copy = target.arrive(item::copied);

    if (item.isCollection()) {
      source.keys.stored.walk(
          source.elements(item.life(), SubRange.ALL),
          false,
          (element, stored) -> {
            Key address = target.element(copy.life(), Layout.subKey(element));
            if (item.type() == KeyType.HASH) {
              target.keys.write(address, null, new Item(stored).copied(copy.version()));
            } else {
              target.keys.stored.put(address, stored);
            }
            target.keys.step();
            return true;
          });
    }
  }
}
