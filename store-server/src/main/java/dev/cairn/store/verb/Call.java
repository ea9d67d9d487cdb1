package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.Grove;
import dev.cairn.store.collection.Hash;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.collection.Sequence;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.command.Keyspace;
import dev.cairn.store.command.Refused;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Overlay;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * One statement as it runs. It must notice every {@link Mistake} before it changes a cell. Changes
 * to lists and sets are saved only if it ends well.
 */
final class Call {
  /** What a command may gather before it answers or stores. */
  private static final long MAX_HELD_BYTES = 48 << 20;

  private static final int HELD_OVERHEAD_BYTES = 96;

  final Statement statement;
  final Verb verb;
  final Arguments in;
  final RespWriter out;
  final int slot;
  final Keyspace keys;
  final Bookmarks bookmarks;

  private final Map<Key, Grove> groves = new LinkedHashMap<>(2);
  private long heldBytes;
  private long chance;

  Call(Statement statement, RespWriter out, int slot, Keyspace keys, Bookmarks bookmarks) {
    this.statement = statement;
    this.verb = statement.verb();
    this.in = new Arguments(statement.arguments());
    this.out = out;
    this.slot = slot;
    this.keys = keys;
    this.bookmarks = bookmarks;
    this.chance = statement.seed();
  }

  /** A key of any type. */
  KeyCell cell(byte[] key) {
    KeyCell cell = new KeyCell(keys, key);
    if (cell.slot != slot) {
      throw new Mistake(Statement.CROSS_SLOT);
    }
    keys.step();
    return cell;
  }

  KeyCell cell(byte[] key, KeyType type) {
    KeyCell cell = cell(key);
    Item item = cell.live();
    if (item != null && item.type() != type) {
      throw Mistake.wrongType();
    }
    return cell;
  }

  KeyCell string(byte[] key) {
    return cell(key, KeyType.STRING);
  }

  Hash hash(byte[] key) {
    return new Hash(cell(key, KeyType.HASH));
  }

  Sequence list(byte[] key) {
    return (Sequence) grove(key, KeyType.LIST);
  }

  MemberSet members(byte[] key, KeyType type) {
    return (MemberSet) grove(key, type);
  }

  /** Deletes a key that is to take a result. What was opened of it may no longer be read. */
  void clear(byte[] key) {
    groves.remove(new Key(key));
    cell(key).erase();
  }

  /** Counts an element that is gathered, and gives it. */
  byte[] hold(byte[] element) {
    heldBytes += element.length + HELD_OVERHEAD_BYTES;
    if (heldBytes > MAX_HELD_BYTES) {
      throw new Refused(Refusal.WORKS_TOO_MUCH);
    }
    return element;
  }

  /** A number below the bound, which follows from the seed alone. The steps are SplitMix64's. */
  long draw(long bound) {
    chance += 0x9e3779b97f4a7c15L;
    long mixed = (chance ^ (chance >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return Math.floorMod(mixed ^ (mixed >>> 31), bound);
  }

  /** Draws so many different ranks, or for a negative count as many that may repeat. */
  void sample(long size, long count, LongConsumer action) {
    if (count < -Limits.MAX_ANSWER_BYTES && size > 0) {
      throw new Refused(Refusal.ANSWERS_TOO_MUCH);
    }
    for (long i = count; i < 0 && size > 0; i++) {
      action.accept(draw(size));
    }
    Map<Long, Long> swapped = new HashMap<>();
    for (long i = 0; i < Math.min(count, size); i++) {
      hold(Overlay.ABSENT);
      long chosen = i + draw(size - i);
      action.accept(swapped.getOrDefault(chosen, chosen));
      swapped.put(chosen, swapped.getOrDefault(i, i));
    }
  }

  IllegalArgumentException misrouted() {
    return new IllegalArgumentException(verb + " is not of this group");
  }

  void save() {
    groves.values().forEach(Grove::save);
  }

  private Grove grove(byte[] key, KeyType type) {
    Grove grove =
        groves.computeIfAbsent(
            new Key(key),
            _ ->
                type == KeyType.LIST
                    ? new Sequence(cell(key, type))
                    : new MemberSet(cell(key, type), type));
    if (grove.type() != type) {
      throw Mistake.wrongType();
    }
    return grove;
  }
}
