package dev.cairn.pd.formation;

import dev.cairn.pd.plan.Candidate;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node tells another that is looking for its cluster.
 *
 * @param roster its cluster, or null if it is empty
 * @param founders the disks that it found at its own join addresses, if all were up and empty
 * @param consents whether a cluster may be founded, as far as it is concerned
 */
record Standing(
    @Tag(1) Candidate self,
    @Tag(2) @Nullable Roster roster,
    @Tag(3) Set<Long> founders,
    @Tag(4) boolean consents) {
  static final Method<Method.None, Standing> METHOD =
      Method.of(12, Method.None.class, Standing.class);

  Optional<String> clusterId() {
    return Optional.ofNullable(roster).map(known -> known.map().clusterId());
  }
}
