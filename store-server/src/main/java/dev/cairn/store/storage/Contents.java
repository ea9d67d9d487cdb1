package dev.cairn.store.storage;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Span;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.protostuff.Tag;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** Everything stored for a shard at one index, in order, in pieces of bounded size. */
public final class Contents implements StateMachine.Source {

  /**
   * Part of a snapshot, which says whose it is.
   *
   * @param pairs as {@link Pairs} packs them
   */
  record Piece(@Tag(1) ShardInfo shard, @Tag(2) byte[] pairs) {
    static final MessageType<Piece> TYPE = MessageType.of(Piece.class);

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
  public List<Map.Entry<Key, byte[]>> nextPairs() {
    if (unread == null) {
      unread = new ArrayDeque<>(Layout.spans(frozen.state().info(), frozen.stored()));
    }
    List<Map.Entry<Key, byte[]>> pairs = new ArrayList<>();
    while (pairs.isEmpty() && !unread.isEmpty()) {
      Span span = unread.remove();
      Key stop =
          frozen
              .stored()
              .inBulk()
              .read(
                  span, cursor -> Pairs.read(cursor, span.from(), Limits.FULL_BATCH_BYTES, pairs));
      if (stop != null) {
        unread.addFirst(new Span(stop, span.before()));
      }
    }
    return pairs;
  }

  @Override
  public byte @Nullable [] next() {
    List<Map.Entry<Key, byte[]>> pairs = nextPairs();
    return pairs.isEmpty()
        ? null
        : Piece.TYPE.encode(new Piece(frozen.state().info(), Pairs.pack(pairs)));
  }

  @Override
  public void close() {
    frozen.close();
  }
}
