package dev.cairn.pd.steer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.pd.plan.Rulings;
import dev.cairn.pd.records.Change;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RepairTest {
  private final Simulation cluster = new Simulation(1, List.of("", "", "", ""), _ -> 64 << 10);

  @BeforeEach
  void settle() {
    cluster.settle();
    cluster.started.clear();
  }

  @Test
  void aShortAbsenceMovesNoDataAndALongOneIsRepaired() {
    cluster.down.add(2);
    cluster.run(290_000);

    assertThat(cluster.started)
        .allMatch(operation -> operation.action() instanceof Operation.Transfer);
    assertThat(cluster.status().healthy()).isFalse();
    assertThat(cluster.outlook().obstacles())
        .containsExactly("node 2 is down; what it holds is rebuilt in 10 s unless it is back");

    assertThat(cluster.settle().node(2).orElseThrow().empty()).isTrue();
  }

  @Test
  void aWipedNodeIsReplacedAtOnceAndTakenOffTheList() {
    cluster.down.add(2);
    int successor = cluster.joinAt(2, "");

    cluster.run(30_000);

    assertThat(cluster.status().balanced()).isTrue();
    assertThat(cluster.status().nodes())
        .map(node -> node.info().id())
        .containsExactly(1, 3, 4, successor);
  }

  @Test
  void aMoveToANodeThatDiesIsRolledBack() {
    int target = cluster.join("");
    while (cluster.map().shards().stream()
        .noneMatch(shard -> shard.members().joining() == target)) {
      cluster.tick();
    }
    cluster.down.add(target);
    cluster.changeDriverLeader();

    cluster.run(20_000);

    assertThat(cluster.map().operations()).isEmpty();
    assertThat(cluster.map().shards()).noneMatch(shard -> shard.members().isChanging());
  }

  @Test
  void aNodeThatOnlyTakesOverAnotherOnesAddressDoesNotReplaceIt() {
    cluster.down.add(1);
    cluster.log(new Change.Relocate(3, cluster.map().node(1).orElseThrow().address()));

    cluster.run(30_000);

    assertThat(cluster.started)
        .allMatch(operation -> operation.action() instanceof Operation.Transfer);
  }

  @Test
  void aRepairGoesOnUnderTheNextLeader() {
    cluster.down.add(2);
    cluster.run(300_500);
    cluster.changeDriverLeader();

    cluster.run(30_000);

    assertThat(cluster.status().healthy()).isTrue();
  }

  @Test
  void aRecoveryWhoseSurvivorDiesCanBeTriedAgain() throws Exception {
    List<Integer> voters = cluster.map().shards().get(0).nodes();
    cluster.down.addAll(voters.subList(0, 2));
    cluster.run(3_000);
    cluster.direct(new Directive.Recover(1, voters.get(2)));
    cluster.down.add(voters.get(2));
    cluster.run(3_000);

    assertThatThrownBy(() -> cluster.direct(new Directive.Recover(1, 0)))
        .hasMessageContaining("start that node, or remove it");

    cluster.direct(new Directive.SetState(voters.get(2), NodeInfo.State.REMOVED));
    cluster.run(3_000);
    cluster.direct(new Directive.Recover(1, 0));
    cluster.run(3_000);

    assertThat(cluster.status().shard(1).orElseThrow().group().healthy()).isTrue();
  }

  @Test
  void theNumberOfReplicasFollowsTheSetting() {
    for (int replicas : List.of(4, 1, 3)) {
      cluster.log(new Change.Configure(ClusterSetting.REPLICAS, replicas));

      assertThat(cluster.settle().shards())
          .allMatch(shard -> shard.group().replicas().size() == replicas);
    }
  }

  @Test
  void aShardThatOnlyItsReplicasKnowOfYetIsWaitedForAndNotDenied() throws Exception {
    cluster.direct(new Directive.SplitAt(7));
    cluster.tick();
    int child = cluster.status().shardAt(7).id();

    assertThatThrownBy(() -> cluster.direct(new Directive.TransferLeader(child, 1)))
        .isInstanceOfSatisfying(
            Rulings.Objection.class,
            objection -> assertThat(objection.ruling()).as("to be tried again").isEmpty());
  }

  @Test
  void aPauseHoldsBackBalanceButNotADrain() throws Exception {
    cluster.direct(new Directive.Configure(ClusterSetting.BALANCE, 0));
    cluster.join("");
    cluster.run(30_000);

    assertThat(cluster.started).isEmpty();
    assertThat(cluster.outlook().next()).isNotEmpty();

    cluster.direct(new Directive.SetState(1, NodeInfo.State.DRAINING));
    cluster.run(30_000);

    assertThat(cluster.status().node(1).orElseThrow().empty()).isTrue();
  }

  @Test
  void whatWouldLoseAMajorityOrCannotEndIsRefused() throws Exception {
    cluster.direct(new Directive.SetState(4, NodeInfo.State.DRAINING));
    cluster.settle();

    assertThatThrownBy(() -> cluster.direct(new Directive.SetState(1, NodeInfo.State.DRAINING)))
        .hasMessageContaining("add a node first");

    cluster.down.add(2);
    cluster.run(3_000);

    assertThatThrownBy(() -> cluster.direct(new Directive.SetState(1, NodeInfo.State.REMOVED)))
        .hasMessageContaining("only 1 of the 3 replicas");
    assertThatThrownBy(() -> cluster.direct(new Directive.Recover(1, 1)))
        .hasMessageContaining("has not lost its majority");

    cluster.direct(new Directive.SetState(2, NodeInfo.State.REMOVED));
    cluster.run(10_000);

    assertThat(cluster.status().healthy()).as("with two replicas").isFalse();

    cluster.direct(new Directive.SetState(4, NodeInfo.State.ACTIVE));

    assertThat(cluster.settle().shards()).allMatch(shard -> shard.group().replicas().contains(4));
  }
}
