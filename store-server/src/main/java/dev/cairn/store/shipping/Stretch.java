package dev.cairn.store.shipping;

import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Spot;
import dev.cairn.protocol.wire.Sha256;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Span;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that a namespace stores from some spot up to {@code next}, which starts a slot unless one
 * alone was too large.
 */
public record Stretch(List<Map.Entry<Key, byte[]>> pairs, Spot next) {
  /** A page of a copy, or of the journal, takes no more once it holds this much. */
  public static final int FULL_BYTES = 2 << 20;

  /** Reads up to {@code before}, or as far as about so many bytes of each kind take it. */
  public static Stretch read(
      Ordered stored, int generation, Spot from, Spot before, int fullBytes) {
    List<Map.Entry<Key, byte[]>> pairs = new ArrayList<>();
    Spot end = before;
    for (Kind kind : Kind.DATA) {
      Span span = new Span(kind.at(generation, from), kind.at(generation, end));
      Key stop = stored.read(span, cursor -> Pairs.read(cursor, span.from(), fullBytes, pairs));
      end = stop == null ? end : Kind.spot(stop);
    }
    Spot next = end.slot() > from.slot() ? Spot.startOf(end.slot()) : end;
    pairs.removeIf(pair -> Kind.spot(pair.getKey()).compareTo(next) >= 0);
    return new Stretch(pairs, next);
  }

  /** Two units that store the same have the same sums, whatever their generations. */
  Answer.Sum sum() {
    MessageDigest sha = Sha256.create();
    long digest = 0;
    long keys = 0;
    for (Map.Entry<Key, byte[]> pair : pairs) {
      digest +=
          ByteBuffer.wrap(
                  sha.digest(
                      Pairs.pack(
                          List.of(Map.entry(Kind.under(0, pair.getKey()), pair.getValue())))))
              .getLong();
      keys += Kind.ITEM.has(pair.getKey()) ? 1 : 0;
    }
    return new Answer.Sum(digest, keys, next);
  }
}
