package dev.cairn.consensus.raft;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ReplicaId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes a group's members, while its replica leads. Thread-safe.
 *
 * <p>Two entries in the group's own log frame a change: one names who joins and who leaves, and one
 * records the voters that it ended with. Between them, whoever leads takes the next step from what
 * it finds: add a learner, let it catch up, swap it in, hand over if it is the one to leave. So a
 * change outlasts any leader, and a replica that the second entry omits is out for good.
 */
final class Mover {
  private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

  private final int group;
  private final NodeImpl node;
  private final Leadership leadership;
  private final Followers followers;
  private final Supplier<Members> applied;
  private final Function<Members, CompletableFuture<?>> log;
  private CompletableFuture<?> step = completedFuture(true);

  /** Where the log ended at the last look. A learner that has got so far is close behind. */
  private long markIndex = Long.MAX_VALUE;

  Mover(
      int group,
      NodeImpl node,
      Leadership leadership,
      Followers followers,
      Supplier<Members> applied,
      Function<Members, CompletableFuture<?>> log) {
    this.group = group;
    this.node = node;
    this.leadership = leadership;
    this.followers = followers;
    this.applied = applied;
    this.log = log;
  }

  /** Takes the next step, if there is one and the last has ended. */
  synchronized void tend(Operation.@Nullable Move order, boolean cancelled) {
    if (!leadership.isHeld()) {
      return;
    }
    if (!step.isDone()) {
      // JRaft sees that a new voter has caught up only when it next takes an entry. This logs one.
      var _ = leadership.confirm();
      return;
    }
    Members members = applied.get();
    if (members.isChanging()) {
      if (cancelled && order != null && order.epoch() + 1 == members.epoch()) {
        abandon(members);
      } else {
        advance(members);
      }
    } else if (order != null && order.epoch() == members.epoch() && !cancelled) {
      LOG.info("Group {} begins to change its members", group);
      markIndex = Long.MAX_VALUE;
      step = log.apply(members.begin(order.to(), order.from()));
    }
  }

  private void advance(Members members) {
    List<ReplicaId> voters = leadership.voters();
    List<ReplicaId> next = new ArrayList<>(voters);
    next.removeIf(voter -> voter.node() == members.leaving() && !voter.equals(leadership.self()));
    Optional<ReplicaId> newcomer =
        members.on(members.joining()).filter(replica -> !voters.contains(replica));
    if (newcomer.isPresent()) {
      next.add(newcomer.get());
      if (teach(newcomer.get())) {
        swapTo(next);
      }
    } else if (!next.equals(voters)) {
      swapTo(next);
    } else if (members.leaving() == leadership.self().node()) {
      // The newcomer takes its place in the lead too, as the others may be next to leave.
      if (!leadership.transferTo(node -> node == members.joining())) {
        leadership.transferTo(_ -> true);
      }
    } else {
      settle(members);
    }
  }

  /** Says whether the learner has caught up. */
  private boolean teach(ReplicaId learner) {
    if (!node.getCurrentConf().getLearners().contains(Names.learner(learner))) {
      LOG.info("Group {} copies itself to node {}", group, learner.node());
      step = call(done -> node.resetLearners(List.of(Names.learner(learner)), done));
      return false;
    }
    boolean caughtUp = followers.reach(learner.node()) >= markIndex;
    markIndex = node.getLastLogIndex();
    return caughtUp;
  }

  /** Waits rather than make the group depend on voters that are down. */
  private void swapTo(List<ReplicaId> voters) {
    if (2 * voters.stream().filter(leadership::keepsUp).count() > voters.size()) {
      LOG.info(
          "Group {} swaps its voters for nodes {}",
          group,
          voters.stream().map(ReplicaId::node).toList());
      step = leadership.unsettledDuring(() -> configure(voters));
    }
  }

  private void abandon(Members members) {
    if (node.getCurrentConf().getLearners().isEmpty()) {
      settle(members);
    } else {
      step = configure(leadership.voters());
    }
  }

  private void settle(Members members) {
    Members settled = members.settle(leadership.voters());
    LOG.info("Group {} settles on nodes {}", group, settled.nodes());
    step = log.apply(settled);
  }

  /** Leaves no learner. */
  private CompletableFuture<Boolean> configure(List<ReplicaId> voters) {
    return call(done ->
        node.changePeers(new Configuration(voters.stream().map(Names::peer).toList()), done));
  }

  private static CompletableFuture<Boolean> call(Consumer<Closure> request) {
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    request.accept(status -> result.complete(status.isOk()));
    return result;
  }
}
