package dev.cairn.store.storage;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Span;
import io.protostuff.Tag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything stored for a shard at one index, in order, in pieces of bounded size. */
public final class Contents implements StateMachine.Source {
  /** A stored key and its value. */
  public record Pair(@Tag(1) byte[] key, @Tag(2) byte[] value) {}

  /** Part of a snapshot, which says whose it is. */
  record Piece(@Tag(1) ShardInfo shard, @Tag(2) List<Pair> pairs) {
    static final MessageType<Piece> TYPE = MessageType.of(Piece.class);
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
      Key stop = frozen.stored().read(span, cursor -> fill(pairs, cursor, span.from()));
      if (stop != null) {
        unread.addFirst(new Span(stop, span.before()));
      }
    }
    return pairs;
  }

  @Override
  public byte @Nullable [] next() {
    List<Pair> pairs = nextPairs();
    return pairs.isEmpty() ? null : Piece.TYPE.encode(new Piece(frozen.state().info(), pairs));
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
