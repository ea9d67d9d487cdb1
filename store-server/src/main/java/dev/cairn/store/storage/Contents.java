package dev.cairn.store.storage;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Span;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.protostuff.Tag;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** Everything stored for a shard at one index, in order, in pieces of bounded size. */
public final class Contents implements StateMachine.Source {
  /** A stored key and its value. */
  public record Pair(byte[] key, byte[] value) {}

  /**
   * Part of a snapshot, which says whose it is.
   *
   * @param pairs keys and values in turn, each behind its length, as a message for each would cost
   *     as much as storing it
   */
  record Piece(@Tag(1) ShardInfo shard, @Tag(2) byte[] pairs) {
    static final MessageType<Piece> TYPE = MessageType.of(Piece.class);

    static Piece of(ShardInfo shard, List<Pair> pairs) {
      byte[] packed =
          new byte
              [pairs.stream()
                  .mapToInt(pair -> 2 * Integer.BYTES + pair.key.length + pair.value.length)
                  .sum()];
      ByteBuffer out = ByteBuffer.wrap(packed);
      pairs.forEach(
          pair ->
              out.putInt(pair.key.length).put(pair.key).putInt(pair.value.length).put(pair.value));
      return new Piece(shard, packed);
    }

    /** From native memory, which spares RocksDB two copies of each pair. */
    void writeTo(SstFileWriter file) throws RocksDBException {
      ByteBuf copy = ByteBufAllocator.DEFAULT.directBuffer(pairs.length).writeBytes(pairs);
      try {
        ByteBuffer keys = copy.nioBuffer();
        ByteBuffer values = keys.duplicate();
        for (int at = 0; at < pairs.length; at = values.limit()) {
          int keyEnd = at + Integer.BYTES + copy.getInt(at);
          keys.limit(keyEnd).position(at + Integer.BYTES);
          values
              .limit(keyEnd + Integer.BYTES + copy.getInt(keyEnd))
              .position(keyEnd + Integer.BYTES);
          file.put(keys, values);
        }
      } finally {
        copy.release();
      }
    }
  }

  private final ShardData.Frozen frozen;
  private @Nullable Deque<Span> unread;

  /** Takes over {@code frozen}. */
  public Contents(ShardData.Frozen frozen) {
    this.frozen = frozen;
  }

  /** The next pairs, or none after the last. */
  public List<Pair> nextPairs() {
    if (unread == null) {
      unread = new ArrayDeque<>(Layout.spans(frozen.state().info(), frozen.stored()));
    }
    List<Pair> pairs = new ArrayList<>();
    while (pairs.isEmpty() && !unread.isEmpty()) {
      Span span = unread.remove();
      Key stop = frozen.stored().readThrough(span, cursor -> fill(pairs, cursor, span.from()));
      if (stop != null) {
        unread.addFirst(new Span(stop, span.before()));
      }
    }
    return pairs;
  }

  @Override
  public byte @Nullable [] next() {
    List<Pair> pairs = nextPairs();
    return pairs.isEmpty() ? null : Piece.TYPE.encode(Piece.of(frozen.state().info(), pairs));
  }

  @Override
  public void close() {
    frozen.close();
  }

  private static @Nullable Key fill(List<Pair> pairs, Cursor cursor, Key from) {
    Key at = cursor.seek(from);
    for (int bytes = 0; at != null && bytes < Limits.FULL_BATCH_BYTES; at = cursor.next()) {
      Pair pair = new Pair(at.bytes(), cursor.value());
      pairs.add(pair);
      bytes += pair.key.length + pair.value.length;
    }
    return at;
  }
}
