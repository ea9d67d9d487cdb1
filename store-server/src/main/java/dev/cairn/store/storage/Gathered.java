package dev.cairn.store.storage;

import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.mdb.Mdb;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes on their way to LDB: a hash map in two arrays, which are used again and again. As objects,
 * they would live just long enough for the collector to copy them all. Not thread-safe, though
 * several threads may read.
 *
 * <p>A record is its key's length, its value's length and the room for that (4 bytes each), then
 * the key and the value. A value that outgrows its room moves to a new record.
 */
final class Gathered {
  interface Taker<E extends Exception> {
    void take(byte[] key, byte[] value) throws E;
  }

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final int VALUE_LENGTH = 4;
  private static final int ROOM = 8;
  private static final int KEY = 12;

  /** Records begin after this, so that a cell of 0 is free. */
  private static final int START = 1;

  private static final int FIRST_CELLS = 16;

  /** Each has a key's hash in its upper half and where its record is in the lower. */
  private long[] cells = new long[FIRST_CELLS];

  private byte[] records = new byte[START];
  private int end = START;
  private int count;

  /** What it holds takes about this much memory. */
  long bytes() {
    return end + 2L * Long.BYTES * count;
  }

  /** A copy of a key's value. */
  byte @Nullable [] get(Key key) {
    int at = (int) cells[cellOf(key)];
    return at == 0 ? null : value(at);
  }

  void put(Key key, byte[] value) {
    int cell = cellOf(key);
    int at = (int) cells[cell];
    if (at == 0 || value.length > intAt(at + ROOM)) {
      count += at == 0 ? 1 : 0;
      at = append(key.bytes(), at == 0 ? value.length : value.length + value.length / 4);
      cells[cell] = ((long) key.hashCode() << Integer.SIZE) | at;
    }
    INTS.set(records, at + VALUE_LENGTH, value.length);
    System.arraycopy(value, 0, records, at + KEY + key.bytes().length, value.length);
    if (count > cells.length / 2) {
      rehash();
    }
  }

  /** As {@link Mdb#warm}. */
  void warm(Collection<Key> keys) {
    int sum = 0;
    for (Key key : keys) {
      sum += records[(int) cells[key.hashCode() & (cells.length - 1)]];
    }
    records[0] = (byte) sum;
  }

  /**
   * Nearly in the order of the keys, which is all that makes them quick to insert: by {@link
   * Layout#rank}, and then exactly.
   */
  <E extends Exception> void forEachSorted(Taker<E> taker) throws E {
    long[] order = new long[count];
    int filled = 0;
    for (long cell : cells) {
      if (cell != 0) {
        order[filled++] = ((long) rank((int) cell) << Integer.SIZE) | (int) cell;
      }
    }
    Arrays.sort(order);
    List<Integer> run = new ArrayList<>();
    for (int i = 0; i < order.length; i++) {
      run.add((int) order[i]);
      if (i + 1 == order.length || order[i] >> Integer.SIZE != order[i + 1] >> Integer.SIZE) {
        run.sort((a, b) ->
            Arrays.compareUnsigned(records, a + KEY, keyEnd(a), records, b + KEY, keyEnd(b)));
        for (int at : run) {
          taker.take(Arrays.copyOfRange(records, at + KEY, keyEnd(at)), value(at));
        }
        run.clear();
      }
    }
  }

  /** Keeps its memory, unless that is more than so much. */
  void clear(long keptBytes) {
    if (records.length > keptBytes) {
      records = new byte[START];
    }
    if (count < cells.length / 16) {
      cells = new long[FIRST_CELLS];
    }
    Arrays.fill(cells, 0);
    end = START;
    count = 0;
  }

  /** The cell that has the key, or else the free one where it belongs. */
  private int cellOf(Key key) {
    byte[] wanted = key.bytes();
    for (int cell = key.hashCode() & (cells.length - 1); ; cell = (cell + 1) & (cells.length - 1)) {
      int at = (int) cells[cell];
      if (at == 0
          || ((int) (cells[cell] >> Integer.SIZE) == key.hashCode()
              && Arrays.equals(records, at + KEY, keyEnd(at), wanted, 0, wanted.length))) {
        return cell;
      }
    }
  }

  private int append(byte[] key, int room) {
    int at = end;
    end = Math.addExact(at, KEY + key.length + room);
    if (end > records.length) {
      records = Arrays.copyOf(records, end + end / 2);
    }
    INTS.set(records, at, key.length);
    INTS.set(records, at + ROOM, room);
    System.arraycopy(key, 0, records, at + KEY, key.length);
    return at;
  }

  private void rehash() {
    long[] old = cells;
    cells = new long[2 * old.length];
    for (long taken : old) {
      if (taken != 0) {
        int cell = (int) (taken >> Integer.SIZE) & (cells.length - 1);
        while (cells[cell] != 0) {
          cell = (cell + 1) & (cells.length - 1);
        }
        cells[cell] = taken;
      }
    }
  }

  private int rank(int at) {
    return Layout.rank(records, at + KEY, keyEnd(at));
  }

  private byte[] value(int at) {
    return Arrays.copyOfRange(records, keyEnd(at), keyEnd(at) + intAt(at + VALUE_LENGTH));
  }

  private int keyEnd(int at) {
    return at + KEY + intAt(at);
  }

  private int intAt(int at) {
    return (int) INTS.get(records, at);
  }
}
