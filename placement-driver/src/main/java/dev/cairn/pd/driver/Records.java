package dev.cairn.pd.driver;

import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.util.Map;

/**
 * All that the placement driver's group replicates.
 *
 * @param lastGeneration the highest that any namespace has had
 * @param creators the id of the request that made each namespace, by name
 */
public record Records(
    @Tag(1) long appliedIndex,
    @Tag(2) Roster roster,
    @Tag(3) int lastGeneration,
    @Tag(4) Map<String, Long> creators) {
  static final MessageType<Records> TYPE = MessageType.of(Records.class);

  static Records founding(Roster roster) {
    int lastGeneration =
        roster.map().namespaces().stream().mapToInt(NamespaceInfo::generation).max().orElse(0);
    return new Records(0, roster, lastGeneration, Map.of());
  }

  Records with(Roster changed) {
    return new Records(appliedIndex, changed, lastGeneration, creators);
  }

  Records at(long index) {
    return new Records(index, roster, lastGeneration, creators);
  }
}
