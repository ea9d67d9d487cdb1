package dev.cairn.pd.plan;

import dev.cairn.pd.view.ClusterView;
import dev.cairn.protocol.cluster.Operation;
import java.util.List;
import java.util.Set;

/**
 * A pure function from a view of the cluster to the operations that should start now. In order:
 * repair, drain, spread over zones, split, balance replicas, balance leaders.
 */
public final class Planner {
  /**
   * What only the passing of time tells.
   *
   * @param shunned the nodes to which a move or transfer has just failed
   * @param pinned the groups that an operator has just placed, which balancing leaves alone
   */
  public record Memory(Set<Integer> shunned, Set<Integer> pinned) {
    public static final Memory NONE = new Memory(Set.of(), Set.of());
  }

  /**
   * What a round comes to.
   *
   * @param waiting whether more is wanted, which has to wait its turn
   * @param obstacles why the rest cannot be done
   */
  public record Plan(List<Operation> operations, boolean waiting, List<String> obstacles) {
    public boolean isSettled() {
      return operations.isEmpty() && !waiting;
    }
  }

  private Planner() {}

  /** Plans one round. Without {@code balancing}, only repairs and drains. */
  public static Plan plan(ClusterView view, Memory memory, boolean balancing) {
    Board board = new Board(view, memory, balancing);
    Repairs repairs = new Repairs(board);
    repairs.restoreCopies();
    repairs.drain();
    if (balancing) {
      Splits splits = new Splits(board);
      // Each of these would undo, or be undone by, what is still to come of those before it.
      List<Runnable> phases =
          List.of(
              repairs::spreadOverZones,
              splits::forSize,
              splits::forLeaders,
              new ReplicaBalance(board)::plan);
      for (Runnable phase : phases) {
        if (!board.isWaiting()) {
          phase.run();
        }
      }
      new LeaderBalance(board).plan();
    }
    return board.plan();
  }
}
