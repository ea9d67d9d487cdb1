package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.List;
import java.util.Map;

/**
 * One node's part of the limits that hold for a namespace as a whole.
 *
 * @param rates by namespace id: the fractions of its rates that the node may take
 * @param elsewhere for the node's shards
 */
public record Allotment(@Tag(1) Map<Integer, Rates> rates, @Tag(2) List<Elsewhere> elsewhere) {

  /** Fractions of a namespace's limits on operations and on bytes. */
  public record Rates(@Tag(1) double ops, @Tag(2) double bytes) {}

  /** What one generation of a namespace with a quota holds in all shards but one. */
  public record Elsewhere(@Tag(1) int shard, @Tag(2) int generation, @Tag(3) long bytes) {}
}
