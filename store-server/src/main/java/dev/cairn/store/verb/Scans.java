package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Glob;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.Hash;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.command.Item;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One page of SCAN or its kin. A cursor is a slot, in its lowest bits, and a handle to a place that
 * the leader keeps. Most pages of keys end with a slot, and so need no handle.
 */
final class Scans {
  /** A collection this small comes in one page, as in Redis. */
  private static final int MIN_ELEMENTS = 128;

  /** How far past its count a page of keys goes on to reach the end of a slot. */
  private static final int MAX_EXTRA_KEYS = 1_024;

  private static final int MAX_COUNT = 16_384;

  private final Call call;
  private final long cursor;
  private final List<byte[]> page = new ArrayList<>();
  private Glob pattern = Glob.ANY;
  private long count = 10;
  private @Nullable String type;
  private boolean namesOnly;
  private int steps;
  private long bytes;
  private long next;

  private Scans(Call call) {
    this.call = call;
    try {
      this.cursor = Long.parseUnsignedLong(Arguments.shown(call.in.next()));
    } catch (NumberFormatException e) {
      throw Mistake.of("invalid cursor");
    }
  }

  static void keys(Call call) {
    Scans scan = new Scans(call);
    scan.takeOptions();
    int generation = call.keys.tenant.generation();
    SlotRange slots = call.keys.slots();
    Key from =
        Layout.item(
            generation,
            call.slot,
            call.bookmarks.find(Kind.ITEM.start(generation, call.slot), scan.cursor / Slots.COUNT));
    int[] slot = {call.slot};
    scan.next = (slots.last() + 1L) % Slots.COUNT;
    call.keys.stored.walk(
        new Span(from, Kind.ITEM.in(generation, slots).before()),
        false,
        (at, stored) -> {
          boolean sameSlot = Kind.slot(at) == slot[0];
          slot[0] = Kind.slot(at);
          if (!sameSlot && scan.isFull(scan.count)) {
            scan.next = slot[0];
            return false;
          }
          return !(scan.isFull(scan.count + MAX_EXTRA_KEYS)
                  && scan.stopsAt(Kind.ITEM.start(generation, slot[0]), Layout.itemKey(at)))
              && scan.addKey(Layout.itemKey(at), new Item(stored));
        });
    scan.answer();
  }

  static void fields(Call call, byte[] key) {
    Scans scan = new Scans(call);
    Hash hash = call.hash(key);
    if (hash.exists()) {
      scan.takeOptions();
      hash.walk(
          new SubRange(scan.start(key), null),
          false,
          (name, field) -> scan.addElement(key, name, field::value));
    }
    scan.answer();
  }

  static void members(Call call, byte[] key, KeyType type) {
    Scans scan = new Scans(call);
    MemberSet set = call.members(key, type);
    if (!set.isEmpty()) {
      scan.takeOptions();
      scan.namesOnly = type == KeyType.SET;
      set.scan(
          scan.start(key),
          (member, score) -> scan.addElement(key, member, () -> Numerals.text(score)));
    }
    scan.answer();
  }

  private void takeOptions() {
    while (call.in.hasMore()) {
      String word = call.in.word();
      if (word.equals("MATCH")) {
        pattern = new Glob(call.in.next());
      } else if (word.equals("COUNT")) {
        count = Math.min(MAX_COUNT, call.in.integer());
      } else if (word.equals("TYPE") && call.verb == Verb.SCAN) {
        type = call.in.word();
      } else if (word.equals("NOVALUES")) {
        if (call.verb != Verb.HSCAN) {
          throw Mistake.of("NOVALUES option can only be used in HSCAN");
        }
        namesOnly = true;
      } else {
        throw Mistake.syntax();
      }
      if (count < 1) {
        throw Mistake.syntax();
      }
    }
  }

  private Key scanned(byte[] key) {
    return Layout.item(call.keys.tenant.generation(), call.slot, key);
  }

  private byte[] start(byte[] key) {
    return call.bookmarks.find(scanned(key), cursor / Slots.COUNT);
  }

  private boolean isFull(long maxSteps) {
    return steps >= maxSteps || bytes >= Limits.FULL_BATCH_BYTES;
  }

  private boolean stopsAt(Key scanned, byte[] place) {
    OptionalLong handle = call.bookmarks.keep(scanned, place);
    handle.ifPresent(kept -> next = kept * Slots.COUNT + Kind.slot(scanned));
    return handle.isPresent();
  }

  private boolean addKey(byte[] key, Item item) {
    steps++;
    bytes += item.stored().length / 16; // Passing over a value is work too.
    if (call.keys.isLive(item)
        && (type == null || type.equals(item.type().name()))
        && matches(key)) {
      add(key);
    }
    return true;
  }

  private boolean addElement(byte[] key, byte[] name, Supplier<byte[]> value) {
    if (isFull(Math.max(count, MIN_ELEMENTS)) && stopsAt(scanned(key), name)) {
      return false;
    }
    steps++;
    if (matches(name)) {
      add(name);
      if (!namesOnly) {
        add(value.get());
      }
    }
    return true;
  }

  private boolean matches(byte[] name) {
    call.keys.spend(4L * pattern.pattern().length * name.length);
    return pattern.matches(name);
  }

  private void add(byte[] word) {
    page.add(call.hold(word));
    bytes += word.length;
  }

  private void answer() {
    call.out.array(() -> {
      call.out.bulk(Numerals.text(next));
      call.out.array(() -> page.forEach(call.out::bulk));
    });
  }
}
