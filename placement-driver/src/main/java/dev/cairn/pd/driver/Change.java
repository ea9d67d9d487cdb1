package dev.cairn.pd.driver;

import dev.cairn.pd.plan.Candidate;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An entry of the placement driver's log. Each is safe to repeat. */
public sealed interface Change {
  MessageType<Change> TYPE = MessageType.of(Change.class);

  Records applyTo(Records records);

  /** Creates a namespace, unless it exists or there are as many as can be. */
  @Variant(1)
  record CreateNamespace(@Tag(2) Namespaces.Create request) implements Change {
    @Override
    public Records applyTo(Records records) {
      ClusterMap map = records.roster().map();
      if (map.namespace(request.name()).isPresent()
          || map.namespaces().size() >= Limits.MAX_NAMESPACES) {
        return records;
      }
      int generation = records.lastGeneration() + 1;
      List<NamespaceInfo> namespaces = new ArrayList<>(map.namespaces());
      namespaces.add(new NamespaceInfo(request.name(), generation));
      Map<String, Long> creators = new LinkedHashMap<>(records.creators());
      creators.put(request.name(), request.requestId());
      return new Records(
          records.appliedIndex(),
          records.roster().with(map.withNamespaces(namespaces)),
          generation,
          creators);
    }
  }

  /** Gives an empty node an id. */
  @Variant(2)
  record Admit(@Tag(2) Candidate candidate) implements Change {
    @Override
    public Records applyTo(Records records) {
      return records.with(records.roster().admit(candidate));
    }
  }

  /** Notes a node's new address. */
  @Variant(3)
  record Relocate(@Tag(2) int node, @Tag(3) Address address) implements Change {
    @Override
    public Records applyTo(Records records) {
      ClusterMap map = records.roster().map();
      List<NodeInfo> nodes =
          map.nodes().stream().map(info -> info.id() == node ? info.at(address) : info).toList();
      return nodes.equals(map.nodes())
          ? records
          : records.with(records.roster().with(map.withNodes(nodes)));
    }
  }
}
