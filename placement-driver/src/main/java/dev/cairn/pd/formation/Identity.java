package dev.cairn.pd.formation;

import static java.util.Objects.requireNonNull;

import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.ClusterMap;
import io.protostuff.Tag;
import org.jspecify.annotations.Nullable;

/**
 * What a data directory says of itself.
 *
 * @param disk random, and synced before the node first speaks to another
 * @param roster the cluster as it was when the node became part of it, or null until then
 */
public record Identity(@Tag(1) int format, @Tag(2) long disk, @Tag(3) @Nullable Roster roster) {
  static final int FORMAT = 1;

  public ClusterMap firstMap() {
    return requireNonNull(roster).map();
  }

  public int nodeId() {
    return requireNonNull(requireNonNull(roster).nodesByDisk().get(disk));
  }
}
