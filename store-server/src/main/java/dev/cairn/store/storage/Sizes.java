package dev.cairn.store.storage;

import static java.util.stream.Collectors.toMap;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Kind;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Estimates of what shards take on disk, from LDB's own tables. They block, briefly. */
public record Sizes(Ldb ldb) {
  /** Below this, the estimates are too coarse to tell where a shard's bytes lie. */
  private static final long MIN_WEIGHED_BYTES = 16 << 20;

  /**
   * A shard's size without its journals, which no split would halve, and the first slot of its
   * second half.
   */
  public record Size(long bytes, int middleSlot) {}

  public Size of(SlotRange slots) {
    Map<Kind, List<Integer>> namespaces =
        ldb.look(stored ->
            Stream.of(Kind.values())
                .filter(kind -> kind != Kind.JOURNAL)
                .collect(toMap(kind -> kind, kind -> kind.generations(stored))));
    long bytes = bytes(namespaces, slots);
    if (bytes < MIN_WEIGHED_BYTES) {
      return new Size(bytes, slots.middle());
    }
    int low = Math.min(slots.first() + 1, slots.last());
    for (int high = slots.last(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (2 * bytes(namespaces, new SlotRange(slots.first(), middle - 1)) >= bytes) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return new Size(bytes, low);
  }

  private long bytes(Map<Kind, List<Integer>> namespaces, SlotRange slots) {
    return ldb.estimateBytes(
        namespaces.entrySet().stream()
            .flatMap(kind ->
                kind.getValue().stream().map(generation -> kind.getKey().in(generation, slots)))
            .toList());
  }
}
