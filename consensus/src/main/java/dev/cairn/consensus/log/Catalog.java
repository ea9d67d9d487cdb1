package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNullElseGet;

import dev.cairn.consensus.disk.Checksums;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where every record lies that is still wanted, which follows from the changes in the log. For one
 * thread at a time.
 *
 * <p>A change is its group (4 bytes), its kind (1), an index (8), and then a size (4) and so many
 * bytes to put, of which the first four are a CRC32C, or 0 and the index (8) before which to
 * delete.
 */
final class Catalog {
  private static final List<Change.Kind> KINDS = List.of(Change.Kind.values());
  private static final int HEADER_BYTES = 17;

  private final Map<Change.Shelf, Places> shelves = new HashMap<>();
  private long bytes;

  static int sizeOf(Change change) {
    return HEADER_BYTES
        + (change instanceof Change.Put put ? Checksums.sealedSize(put.value()) : Long.BYTES);
  }

  static void encode(Change change, ByteBuffer out) {
    out.putInt(change.shelf().group()).put((byte) KINDS.indexOf(change.shelf().kind()));
    switch (change) {
      case Change.Put put ->
          Checksums.seal(
              put.value(), out.putLong(put.index()).putInt(Checksums.sealedSize(put.value())));
      case Change.Delete delete -> out.putLong(delete.from()).putInt(0).putLong(delete.before());
    }
  }

  /** Follows the changes that remain in a buffer, whose first byte lies at {@code position}. */
  void follow(ByteBuffer changes, long position) {
    while (changes.hasRemaining()) {
      var shelf = new Change.Shelf(changes.getInt(), KINDS.get(changes.get()));
      long index = changes.getLong();
      int size = changes.getInt();
      Places places = shelves.computeIfAbsent(shelf, _ -> new Places());
      bytes -= places.bytes();
      if (size > 0) {
        places.put(index, new Places.Place(position + changes.position(), size));
        changes.position(changes.position() + size);
      } else {
        places.delete(index, changes.getLong());
      }
      bytes += places.bytes();
      if (places.bytes() == 0) {
        shelves.remove(shelf);
      }
    }
  }

  /** The size of all its records. */
  long bytes() {
    return bytes;
  }

  /** Not to be changed. */
  Places of(Change.Shelf shelf) {
    return requireNonNullElseGet(shelves.get(shelf), Places::new);
  }

  Set<Change.Shelf> shelves() {
    return shelves.keySet();
  }
}
