package dev.cairn.pd.records;

import static java.util.stream.Collectors.toSet;

import dev.cairn.pd.plan.Candidate;
import dev.cairn.protocol.access.Users;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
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
      ClusterMap map = records.map();
      if (map.namespace(request.name()).isPresent()
          || map.tenants().byId().size() >= Limits.MAX_NAMESPACES) {
        return records;
      }
      Map<String, Long> creators = new LinkedHashMap<>(records.creators());
      creators
          .keySet()
          .retainAll(
              map.tenants().byId().values().stream().map(NamespaceInfo::name).collect(toSet()));
      creators.put(request.name(), request.requestId());
      return new Records(
          records.appliedIndex(),
          records
              .roster()
              .with(
                  map.withTenants(
                      map.tenants().create(request.name(), request.cache(), request.settings()))),
          creators,
          records.lastShard());
    }
  }

  @Variant(10)
  record AlterNamespace(@Tag(2) Namespaces.Alteration alteration) implements Change {
    @Override
    public Records applyTo(Records records) {
      ClusterMap map = records.map();
      Tenants altered =
          alteration.level() > map.level() ? map.tenants() : alteration.applyTo(map.tenants());
      return records.with(map.withTenants(altered).withUsers(map.users().within(altered)));
    }
  }

  @Variant(11)
  record EditUsers(@Tag(2) Users.Edit edit) implements Change {
    @Override
    public Records applyTo(Records records) {
      ClusterMap map = records.map();
      return records.with(map.withUsers(edit.applyTo(map.users()).within(map.tenants())));
    }
  }

  /** Raises the feature level, unless a node has joined since these were found to support it. */
  @Variant(12)
  record Raise(@Tag(2) int level, @Tag(3) List<Integer> nodes) implements Change {
    @Override
    public Records applyTo(Records records) {
      ClusterMap map = records.map();
      return level > map.level()
              && map.presentNodes().stream().map(NodeInfo::id).allMatch(nodes::contains)
          ? records.with(map.withLevel(level))
          : records;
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

  /** Notes that a node has been heard at a new address, or after it was given up. */
  @Variant(3)
  record Relocate(@Tag(2) int node, @Tag(3) Address address) implements Change {
    @Override
    public Records applyTo(Records records) {
      return records.with(
          records.map().withNode(node, info -> info.at(address).withGivenUp(false)));
    }
  }

  /** Drains, resumes or removes a node. One that is removed stays so. */
  @Variant(4)
  record SetState(@Tag(2) int node, @Tag(3) NodeInfo.State state) implements Change {
    @Override
    public Records applyTo(Records records) {
      return records.with(
          records
              .map()
              .withNode(
                  node, info -> info.state() == NodeInfo.State.REMOVED ? info : info.in(state)));
    }
  }

  @Variant(5)
  record Configure(@Tag(2) ClusterSetting setting, @Tag(3) long value) implements Change {
    @Override
    public Records applyTo(Records records) {
      return records.with(records.map().withSetting(setting, value));
    }
  }

  /** Takes in what shards' own logs have come to. */
  @Variant(6)
  record Observe(@Tag(2) List<ShardInfo> shards) implements Change {
    @Override
    public Records applyTo(Records records) {
      int lastShard =
          shards.stream().mapToInt(ShardInfo::id).reduce(records.lastShard(), Math::max);
      return records.with(records.map().withNewsOf(shards)).withLastShard(lastShard);
    }
  }

  /** Sets the operations that are under way, and gives each new split the id of its child. */
  @Variant(7)
  record Assign(@Tag(2) List<Operation> operations) implements Change {
    @Override
    public Records applyTo(Records records) {
      int lastShard = records.lastShard();
      List<Operation> numbered = new ArrayList<>();
      for (Operation operation : operations) {
        numbered.add(
            operation.action() instanceof Operation.Split split && split.child() == 0
                ? Operation.of(
                    operation.group(),
                    new Operation.Split(split.epoch(), split.slot(), ++lastShard),
                    operation.reason())
                : operation);
      }
      return records.with(records.map().withOperations(numbered)).withLastShard(lastShard);
    }
  }

  /** A node has been down for too long. Logged, so that a new leader goes on with its repair. */
  @Variant(9)
  record GiveUp(@Tag(2) int node) implements Change {
    @Override
    public Records applyTo(Records records) {
      return records.with(records.map().withNode(node, info -> info.withGivenUp(true)));
    }
  }

  /** A change of this group's own members begins or ends. */
  @Variant(8)
  record Enrol(@Tag(2) Members members) implements Change {
    @Override
    public Records applyTo(Records records) {
      return records.with(records.map().withDrivers(records.map().drivers().after(members)));
    }
  }
}
