package dev.cairn.store.engine;

import static java.util.Comparator.comparing;

import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where everything is stored. Numbers are big-endian, so keys sort by each field in turn.
 *
 * <pre>
 * 'd' generation(4) slot(2) escaped key       an item
 * 's' shard(4) 0                              a shard's state
 * 's' shard(4) 1 client(8)                    a client's last results
 * 'x' generation(4) slot(2) expiry(8) key     the expiry index
 * </pre>
 *
 * <p>Escaping turns 00 into 00 FF and ends with 00 01. That keeps keys in order and makes none a
 * prefix of another, so a collection's elements can follow its key.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is freshly allocated.
public final class Layout {
  private static final byte ITEM = 'd';
  private static final byte SHARD = 's';
  private static final byte EXPIRY = 'x';
  private static final int STATE = 0;
  private static final int RETRY = 1;
  private static final int SLOT_PREFIX_BYTES = 7;
  private static final int SHARD_PREFIX_BYTES = 6;

  private Layout() {}

  public static Key item(int namespace, int slot, byte[] key) {
    int zeros = 0;
    for (byte b : key) {
      zeros += b == 0 ? 1 : 0;
    }
    ByteBuffer out = inSlot(ITEM, namespace, slot, key.length + zeros + 2);
    if (zeros == 0) {
      out.put(key);
    } else {
      for (byte b : key) {
        out.put(b);
        if (b == 0) {
          out.put((byte) 0xFF);
        }
      }
    }
    return new Key(out.putShort((short) 1).array());
  }

  /** The user's key within the key of an item. */
  public static byte[] itemKey(Key item) {
    byte[] escaped = item.bytes();
    byte[] key = new byte[escaped.length];
    int length = 0;
    for (int i = SLOT_PREFIX_BYTES; i < escaped.length - 2; i += escaped[i] == 0 ? 2 : 1) {
      key[length++] = escaped[i];
    }
    return Arrays.copyOf(key, length);
  }

  public static boolean isItem(Key key) {
    return key.bytes()[0] == ITEM;
  }

  public static Span items(int namespace, SlotRange slots) {
    return inSlots(ITEM, namespace, slots);
  }

  public static Key expiry(int namespace, int slot, long atMillis, byte[] key) {
    ByteBuffer out = inSlot(EXPIRY, namespace, slot, Long.BYTES + key.length);
    return new Key(out.putLong(atMillis).put(key).array());
  }

  public static long expiryMillis(Key expiry) {
    return ByteBuffer.wrap(expiry.bytes()).getLong(SLOT_PREFIX_BYTES);
  }

  /** The user's key within an entry of the expiry index. */
  public static byte[] expiryKey(Key expiry) {
    byte[] bytes = expiry.bytes();
    return Arrays.copyOfRange(bytes, SLOT_PREFIX_BYTES + Long.BYTES, bytes.length);
  }

  /** The expiry index of every shard. */
  public static Span expiries() {
    return ofKind(EXPIRY);
  }

  /** The namespace of an item or of an entry of the expiry index. */
  public static int namespace(Key key) {
    return ByteBuffer.wrap(key.bytes()).getInt(1);
  }

  /** The slot of an item or of an entry of the expiry index. */
  public static int slot(Key key) {
    return ByteBuffer.wrap(key.bytes()).getChar(1 + Integer.BYTES);
  }

  /** The first key past all of the same kind and namespace. */
  public static Key pastNamespace(Key key) {
    return new Key(inSlot(key.bytes()[0], namespace(key), Slots.COUNT, 0).array());
  }

  public static Key state(int shard) {
    return new Key(inShard(shard, STATE, 0).array());
  }

  public static Key retry(int shard, long client) {
    return new Key(inShard(shard, RETRY, Long.BYTES).putLong(client).array());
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
        ofKind(SHARD),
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
    return key.bytes()[0] == SHARD
        ? ByteBuffer.wrap(key.bytes()).getInt(1) == shard.id()
        : shard.slots().contains(slot(key));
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
    for (byte kind : new byte[] {ITEM, EXPIRY}) {
      namespaces(kind, stored).forEach(namespace -> spans.add(inSlots(kind, namespace, slots)));
    }
    return spans;
  }

  /** The namespaces that have items. */
  public static List<Integer> namespaces(Ordered stored) {
    return namespaces(ITEM, stored);
  }

  private static List<Integer> namespaces(byte kind, Ordered stored) {
    Span all = ofKind(kind);
    return stored.read(
        all,
        cursor -> {
          List<Integer> namespaces = new ArrayList<>();
          for (Key key = cursor.seek(all.from());
              key != null;
              key = cursor.seek(pastNamespace(key))) {
            namespaces.add(namespace(key));
          }
          return namespaces;
        });
  }

  private static Span ofKind(byte kind) {
    return new Span(new Key(new byte[] {kind}), new Key(new byte[] {(byte) (kind + 1)}));
  }

  private static Span inSlots(byte kind, int namespace, SlotRange slots) {
    return new Span(
        new Key(inSlot(kind, namespace, slots.first(), 0).array()),
        new Key(inSlot(kind, namespace, slots.last() + 1, 0).array()));
  }

  private static ByteBuffer inSlot(byte kind, int namespace, int slot, int moreBytes) {
    return ByteBuffer.allocate(SLOT_PREFIX_BYTES + moreBytes)
        .put(kind)
        .putInt(namespace)
        .putChar((char) slot);
  }

  private static ByteBuffer inShard(int shard, int part, int moreBytes) {
    return ByteBuffer.allocate(SHARD_PREFIX_BYTES + moreBytes)
        .put(SHARD)
        .putInt(shard)
        .put((byte) part);
  }
}
