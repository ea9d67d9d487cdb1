package dev.cairn.store.engine;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.unit.Spot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What is stored for a slot. Each key is the kind (1 byte), a generation (4), the slot (2) and
 * more, so a split copies nothing and a clear is a new generation. {@link Layout} has the rest.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is freshly allocated.
public enum Kind {
  CHANGE('c'),
  ITEM('d'),
  ELEMENT('e'),
  GARBAGE('g'),
  JOURNAL('j'),
  OWNER('o'),
  EXPIRY('x');

  /** The kinds that make up a namespace's data, and are the same in every unit. */
  public static final List<Kind> DATA = List.of(ITEM, ELEMENT, GARBAGE, OWNER, EXPIRY);

  static final int PREFIX_BYTES = 7;

  private final byte code;

  Kind(char code) {
    this.code = (byte) code;
  }

  public static int generation(Key key) {
    return ByteBuffer.wrap(key.bytes()).getInt(1);
  }

  public static int slot(Key key) {
    return ByteBuffer.wrap(key.bytes()).getChar(1 + Integer.BYTES);
  }

  public static boolean isData(Key key) {
    return !Layout.isOfShard(key) && !CHANGE.has(key) && !JOURNAL.has(key);
  }

  /** The same key in another generation. */
  public static Key under(int generation, Key key) {
    return generation(key) == generation
        ? key
        : new Key(ByteBuffer.wrap(key.bytes().clone()).putInt(1, generation).array());
  }

  public static Spot spot(Key key) {
    byte[] tail = Arrays.copyOfRange(key.bytes(), PREFIX_BYTES - 1, key.bytes().length);
    tail[0] = key.bytes()[0];
    return new Spot(slot(key), tail);
  }

  /** Where the keys of this kind begin that are at a spot or after it. */
  public Key at(int generation, Spot spot) {
    byte[] tail = spot.tail();
    return !spot.isStart() && tail[0] == code
        ? new Key(
            prefix(generation, spot.slot(), tail.length - 1).put(tail, 1, tail.length - 1).array())
        : start(generation, spot.isStart() || tail[0] < code ? spot.slot() : spot.slot() + 1);
  }

  public boolean has(Key key) {
    return key.bytes()[0] == code;
  }

  /** The keys of every generation and slot. */
  public Span all() {
    return Span.startingWith(code);
  }

  public Span in(int generation, SlotRange slots) {
    return new Span(start(generation, slots.first()), start(generation, slots.last() + 1));
  }

  /** Where a slot's keys begin. The slot after the last marks the end of the generation. */
  public Key start(int generation, int slot) {
    return new Key(prefix(generation, slot, 0).array());
  }

  /** The generations of which any slot has such keys. */
  public List<Integer> generations(Ordered stored) {
    return stored.read(
        all(),
        cursor -> {
          List<Integer> generations = new ArrayList<>();
          for (Key key = cursor.seek(all().from());
              key != null;
              key = cursor.seek(start(generation(key), Slots.COUNT))) {
            generations.add(generation(key));
          }
          return generations;
        });
  }

  ByteBuffer prefix(int generation, int slot, int moreBytes) {
    return ByteBuffer.allocate(PREFIX_BYTES + moreBytes)
        .put(code)
        .putInt(generation)
        .putChar((char) slot);
  }
}
