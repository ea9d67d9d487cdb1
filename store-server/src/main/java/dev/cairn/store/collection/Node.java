package dev.cairn.store.collection;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * A node of a {@link Tree}, as stored: its height above 64 (1 byte), its number of entries (4), and
 * for each the lengths of key (2) and value (4), the key and the value. Above the leaves, an entry
 * has a child's first key, and as its value the child's id, elements and bytes (8 each). Immutable.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is freshly allocated.
final class Node {
  /** Every change rewrites the nodes on its way, which are split beyond this size. */
  static final int FULL_BYTES = 2_048;

  private static final int ENTRY_BYTES = Character.BYTES + Integer.BYTES;

  /** No item's type is as high. */
  private static final int LEAF = 64;

  private static final int HEADER_BYTES = 1 + Integer.BYTES;

  static final Node EMPTY = of(0, List.of());

  private final ByteBuffer view;
  private final byte[] stored;

  /** Where each entry begins, and the last one ends. */
  private final int[] starts;

  Node(byte[] stored) {
    this.stored = stored;
    this.view = ByteBuffer.wrap(stored);
    this.starts = new int[view.getInt(1) + 1];
    int at = HEADER_BYTES;
    for (int i = 0; i < size(); i++) {
      starts[i] = at;
      at += ENTRY_BYTES + view.getChar(at) + view.getInt(at + Character.BYTES);
    }
    starts[size()] = at;
  }

  static Node of(int height, List<Element> entries) {
    int bytes = 0;
    for (Element entry : entries) {
      bytes += ENTRY_BYTES + entry.key().length + entry.value().length;
    }
    ByteBuffer node = header(height, entries.size(), bytes);
    for (Element entry : entries) {
      node.putChar((char) entry.key().length)
          .putInt(entry.value().length)
          .put(entry.key())
          .put(entry.value());
    }
    return new Node(node.array());
  }

  byte[] stored() {
    return stored;
  }

  int height() {
    return stored[0] - LEAF;
  }

  int size() {
    return starts.length - 1;
  }

  byte[] key(int i) {
    return Arrays.copyOfRange(stored, starts[i] + ENTRY_BYTES, valueStart(i));
  }

  byte[] value(int i) {
    return Arrays.copyOfRange(stored, valueStart(i), starts[i + 1]);
  }

  long child(int i) {
    return view.getLong(starts[i + 1] - 3 * Long.BYTES);
  }

  long elementsUnder(int i) {
    return view.getLong(starts[i + 1] - 2 * Long.BYTES);
  }

  long bytesUnder(int i) {
    return view.getLong(starts[i + 1] - Long.BYTES);
  }

  long elements() {
    return height() == 0 ? size() : sum(this::elementsUnder);
  }

  /** Of the elements in and below it, with their lengths, so that an empty one counts too. */
  long bytes() {
    return height() == 0 ? stored.length - HEADER_BYTES : sum(this::bytesUnder);
  }

  /** Its entry in its parent. */
  Element summary(long id) {
    return new Element(
        key(0),
        ByteBuffer.allocate(3 * Long.BYTES)
            .putLong(id)
            .putLong(elements())
            .putLong(bytes())
            .array());
  }

  /** As {@link Arrays#binarySearch(int[], int)}. */
  int search(byte[] key) {
    int low = 0;
    for (int high = size() - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      int order =
          Arrays.compareUnsigned(
              stored, starts[middle] + ENTRY_BYTES, valueStart(middle), key, 0, key.length);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -low - 1;
  }

  /** With another node's entries in place of some. */
  Node replace(int from, int to, Node with) {
    int added = with.stored.length - HEADER_BYTES;
    return new Node(
        header(
                height(),
                size() - (to - from) + with.size(),
                stored.length - HEADER_BYTES - (starts[to] - starts[from]) + added)
            .put(stored, HEADER_BYTES, starts[from] - HEADER_BYTES)
            .put(with.stored, HEADER_BYTES, added)
            .put(stored, starts[to], stored.length - starts[to])
            .array());
  }

  Node then(Node next) {
    return replace(size(), size(), next);
  }

  /** Even pieces. A huge element gets a leaf to itself, and any other node keeps two children. */
  List<Node> split() {
    if (stored.length <= FULL_BYTES) {
      return size() == 0 ? List.of() : List.of(this);
    }
    int least = height() == 0 ? 1 : 2;
    int targetBytes = stored.length / (stored.length / FULL_BYTES + 1);
    List<Node> pieces = new ArrayList<>();
    int from = 0;
    for (int i = least; i <= size() - least; i++) {
      if (i - from >= least
          && (starts[i] - starts[from] >= targetBytes
              || starts[i + 1] - starts[from] > FULL_BYTES)) {
        pieces.add(slice(from, i));
        from = i;
      }
    }
    pieces.add(slice(from, size()));
    return pieces;
  }

  private Node slice(int from, int to) {
    int bytes = starts[to] - starts[from];
    return new Node(header(height(), to - from, bytes).put(stored, starts[from], bytes).array());
  }

  private int valueStart(int i) {
    return starts[i] + ENTRY_BYTES + view.getChar(starts[i]);
  }

  private long sum(IntToLongFunction ofEntry) {
    long sum = 0;
    for (int i = 0; i < size(); i++) {
      sum += ofEntry.applyAsLong(i);
    }
    return sum;
  }

  private static ByteBuffer header(int height, int entries, int bytes) {
    return ByteBuffer.allocate(HEADER_BYTES + bytes).put((byte) (LEAF + height)).putInt(entries);
  }
}
