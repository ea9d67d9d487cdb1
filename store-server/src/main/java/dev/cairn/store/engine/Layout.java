package dev.cairn.store.engine;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.SubRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where everything is stored. Numbers are big-endian, so keys sort by each field in turn.
 *
 * <pre>
 * 'c' feed(4) slot(2) version(8)                            a change; at 0, the last one dropped
 * 'd' generation(4) slot(2) key                             an item
 * 'e' generation(4) slot(2) life(8) sub-key                 a hash's field, or by id(8) a tree's node
 * 'g' generation(4) slot(2) life(8)                         a collection whose elements are garbage
 * 'j' journal(4) first slot(2) previous record(8)           a record of a shard's journal
 * 'o' generation(4) slot(2) life(8)                         the key of a hash with expiring fields
 * 's' shard(4) 0                                            a shard's state
 * 's' shard(4) 1 client(8)                                  a client's last results
 * 'x' generation(4) slot(2) expiry(8) 0 key                 the expiry index
 * 'x' generation(4) slot(2) expiry(8) 1 life(8) sub-key
 * </pre>
 *
 * <p>A collection's <i>life</i> is the version at which it was made. Deleting it deletes only its
 * item, and the next collection under that key has another life.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is freshly allocated.
public final class Layout {
  private static final byte SHARD = 's';
  private static final int STATE = 0;
  private static final int RETRY = 1;
  private static final int SHARD_PREFIX_BYTES = 6;
  private static final int AFTER_NUMBER = Kind.PREFIX_BYTES + Long.BYTES;

  private Layout() {}

  public static Key item(int generation, int slot, byte[] key) {
    return new Key(Kind.ITEM.prefix(generation, slot, key.length).put(key).array());
  }

  /** The user's key within the key of an item. */
  public static byte[] itemKey(Key item) {
    return rest(item, Kind.PREFIX_BYTES);
  }

  public static Key element(int generation, int slot, long life, byte[] subKey) {
    return numbered(Kind.ELEMENT, generation, slot, life, subKey);
  }

  public static byte[] subKey(Key element) {
    return rest(element, AFTER_NUMBER);
  }

  public static Span elements(int generation, int slot, long life, SubRange range) {
    Key from = element(generation, slot, life, requireNonNullElse(range.from(), Overlay.ABSENT));
    Key before =
        range.before() == null
            ? element(generation, slot, life + 1, Overlay.ABSENT)
            : element(generation, slot, life, range.before());
    return new Span(from, before.compareTo(from) < 0 ? from : before);
  }

  public static Key garbage(int generation, int slot, long life) {
    return numbered(Kind.GARBAGE, generation, slot, life, Overlay.ABSENT);
  }

  public static Key owner(int generation, int slot, long life) {
    return numbered(Kind.OWNER, generation, slot, life, Overlay.ABSENT);
  }

  public static Key change(int feed, int slot, long version) {
    return numbered(Kind.CHANGE, feed, slot, version, Overlay.ABSENT);
  }

  public static Key record(int journal, int firstSlot, long previous) {
    return numbered(Kind.JOURNAL, journal, firstSlot, previous, Overlay.ABSENT);
  }

  /** The entry of the expiry index for an item or an element. */
  public static Key expiry(Key stored, long atMillis) {
    int length = stored.bytes().length - Kind.PREFIX_BYTES;
    return new Key(
        Kind.EXPIRY
            .prefix(Kind.generation(stored), Kind.slot(stored), Long.BYTES + 1 + length)
            .putLong(atMillis)
            .put((byte) (Kind.ITEM.has(stored) ? 0 : 1))
            .put(stored.bytes(), Kind.PREFIX_BYTES, length)
            .array());
  }

  /** The item or element that an entry of the expiry index stands for. */
  public static Key expiring(Key expiry) {
    byte[] rest = rest(expiry, AFTER_NUMBER + 1);
    Kind kind = expiry.bytes()[AFTER_NUMBER] == 0 ? Kind.ITEM : Kind.ELEMENT;
    return new Key(
        kind.prefix(Kind.generation(expiry), Kind.slot(expiry), rest.length).put(rest).array());
  }

  /** What follows the slot: a change's version, an element's or garbage's life, or an expiry. */
  public static long number(Key key) {
    return ByteBuffer.wrap(key.bytes()).getLong(Kind.PREFIX_BYTES);
  }

  /** The kind, the generation's last byte and the slot of the key that lies within an array. */
  public static int rank(byte[] bytes, int from, int before) {
    return (bytes[from] << 24)
        | (before - from < Kind.PREFIX_BYTES
            ? 0
            : ByteBuffer.wrap(bytes).getInt(from + 3) & 0xFF_FFFF);
  }

  public static Key state(int shard) {
    return new Key(inShard(shard, STATE, 0).array());
  }

  public static Key retry(int shard, long client) {
    return new Key(inShard(shard, RETRY, Long.BYTES).putLong(client).array());
  }

  public static boolean isOfShard(Key key) {
    return key.bytes()[0] == SHARD;
  }

  public static long client(Key retry) {
    return ByteBuffer.wrap(retry.bytes()).getLong(SHARD_PREFIX_BYTES);
  }

  public static Span retries(int shard) {
    return new Span(retry(shard, 0), state(shard + 1));
  }

  /** The shards whose state is stored. */
  public static List<Integer> shards(Ordered stored) {
    return stored.read(
        Span.startingWith(SHARD),
        cursor -> {
          List<Integer> shards = new ArrayList<>();
          for (Key key = cursor.seek(state(0)); key != null; ) {
            int shard = ByteBuffer.wrap(key.bytes()).getInt(1);
            shards.add(shard);
            key = cursor.seek(state(shard + 1));
          }
          return shards;
        });
  }

  public static boolean belongsTo(ShardInfo shard, Key key) {
    return isOfShard(key)
        ? ByteBuffer.wrap(key.bytes()).getInt(1) == shard.id()
        : shard.slots().contains(Kind.slot(key));
  }

  /** Spans that hold all that is stored for a shard and nothing else, in order. */
  public static List<Span> spans(ShardInfo shard, Ordered stored) {
    List<Span> spans = spans(shard.slots(), stored);
    spans.add(new Span(state(shard.id()), state(shard.id() + 1)));
    spans.sort(comparing(Span::from));
    return spans;
  }

  /** Spans that hold all that is stored for some slots and nothing else. */
  public static List<Span> spans(SlotRange slots, Ordered stored) {
    List<Span> spans = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      kind.generations(stored).forEach(generation -> spans.add(kind.in(generation, slots)));
    }
    return spans;
  }

  /** Spans that hold all that some slots store under one generation. */
  public static List<Span> spans(SlotRange slots, int generation) {
    return Stream.of(Kind.values()).map(kind -> kind.in(generation, slots)).toList();
  }

  private static Key numbered(Kind kind, int generation, int slot, long number, byte[] rest) {
    return new Key(
        kind.prefix(generation, slot, Long.BYTES + rest.length).putLong(number).put(rest).array());
  }

  private static byte[] rest(Key key, int from) {
    return Arrays.copyOfRange(key.bytes(), from, key.bytes().length);
  }

  private static ByteBuffer inShard(int shard, int part, int moreBytes) {
    return ByteBuffer.allocate(SHARD_PREFIX_BYTES + moreBytes)
        .put(SHARD)
        .putInt(shard)
        .put((byte) part);
  }
}
