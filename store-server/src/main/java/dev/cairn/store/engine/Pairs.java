package dev.cairn.store.engine;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stored keys and their values in turn, each behind its length. A message for each would cost as
 * much as storing it.
 */
public final class Pairs {
  private Pairs() {}

  public static int bytesOf(Map.Entry<Key, byte[]> pair) {
    return 2 * Integer.BYTES + pair.getKey().bytes().length + pair.getValue().length;
  }

  public static byte[] pack(Collection<Map.Entry<Key, byte[]>> pairs) {
    byte[] packed = new byte[pairs.stream().mapToInt(Pairs::bytesOf).sum()];
    ByteBuffer out = ByteBuffer.wrap(packed);
    for (Map.Entry<Key, byte[]> pair : pairs) {
      byte[] key = pair.getKey().bytes();
      out.putInt(key.length).put(key).putInt(pair.getValue().length).put(pair.getValue());
    }
    return packed;
  }

  public static void unpack(byte[] packed, BiConsumer<Key, byte[]> each) {
    for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
      each.accept(new Key(take(in)), take(in));
    }
  }

  /**
   * Adds the pairs from a key on until they take so many bytes, and gives the key after them, if
   * any.
   */
  public static @Nullable Key read(
      Cursor cursor, Key from, int fullBytes, List<Map.Entry<Key, byte[]>> into) {
    Key at = cursor.seek(from);
    for (int bytes = 0; at != null && bytes < fullBytes; at = cursor.next()) {
      Map.Entry<Key, byte[]> pair = Map.entry(at, cursor.value());
      into.add(pair);
      bytes += bytesOf(pair);
    }
    return at;
  }

  private static byte[] take(ByteBuffer in) {
    int length = in.getInt();
    byte[] bytes = new byte[Objects.checkIndex(length, in.remaining() + 1)];
    in.get(bytes);
    return bytes;
  }
}
