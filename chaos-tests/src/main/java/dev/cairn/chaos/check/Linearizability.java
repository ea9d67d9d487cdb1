package dev.cairn.chaos.check;

import static java.util.Comparator.comparingLong;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches for an order of one key's operations that a single register could have given, and that
 * keeps each between its call and its answer.
 *
 * <p>The search walks the answers in time, depth first, and never visits a point twice. Four things
 * keep it small, and none loses an order:
 *
 * <ul>
 *   <li>An operation that only looks is placed as soon as the value suits it.
 *   <li>Values that no operation can tell apart, even after appends, count as one.
 *   <li>Of the operations with an unknown outcome and the same effect, the earliest is used first.
 *   <li>A point is skipped if it was reached before with fewer of those used.
 * </ul>
 */
final class Linearizability {
  /** The work that a key may take, beyond what its length needs, before it is undecided. */
  static final long STEPS = 20_000_000;

  private static final int STEPS_PER_OPERATION = 200;
  private static final int MAX_EVIDENCE = 12;

  /**
   * A point of the search.
   *
   * @param next the earliest answer whose operation is not placed
   * @param placed the later ones that are, counted from {@code next}
   */
  private record Point(int next, @Nullable String state, BitSet placed) {}

  /** A point, with how many of each kind of doubtful operation were used to reach it. */
  private record Route(Point point, int[] used) {}

  /** Operations with an unknown outcome and one effect, by the positions of their calls. */
  private record Doubtful(Effect effect, List<Long> starts) {}

  private final List<Operation> answered;
  private final List<Effect> effects;
  private final List<Doubtful> doubtful = new ArrayList<>();
  private final NavigableSet<String> compared = new TreeSet<>();
  private final String unseen;
  private final Queue<Integer> uncalled;
  private final List<int[]> open = new ArrayList<>();
  private final Map<Point, List<int[]>> visited = new HashMap<>();
  private final Deque<Route> stack = new ArrayDeque<>();
  private long steps;

  private Linearizability(List<Operation> operations) {
    this.answered =
        operations.stream().filter(Operation::isOk).sorted(comparingLong(Operation::end)).toList();
    this.effects = answered.stream().map(Effect::of).toList();
    this.uncalled =
        IntStream.range(0, answered.size())
            .boxed()
            .sorted(comparingLong(i -> answered.get(i).start()))
            .collect(Collectors.toCollection(ArrayDeque::new));
    List<Operation> unknown =
        operations.stream()
            .filter(operation ->
                operation.outcome() == Event.Type.INFO && !operation.f().equals("read"))
            .toList();
    Stream.concat(effects.stream(), unknown.stream().map(Effect::of))
        .map(Effect::compared)
        .filter(Objects::nonNull)
        .forEach(compared::add);
    this.unseen = (compared.isEmpty() ? "" : compared.last()) + "?";

    Map<Effect, List<Long>> alike = new LinkedHashMap<>();
    for (Operation operation : unknown) {
      Effect effect = Effect.of(operation);
      alike
          .computeIfAbsent(
              new Effect(effect.kind(), effect.operand(), blur(effect.written())),
              _ -> new ArrayList<>())
          .add(operation.start());
    }
    alike.forEach((effect, starts) -> doubtful.add(new Doubtful(effect, starts)));
  }

  static Optional<Finding> check(List<Operation> key, long spareSteps) {
    return new Linearizability(key)
        .search(key, spareSteps + (long) STEPS_PER_OPERATION * key.size());
  }

  private Optional<Finding> search(List<Operation> key, long maxSteps) {
    int furthest = 0;
    stack.push(new Route(settle(0, null, new BitSet()), new int[doubtful.size()]));
    while (!stack.isEmpty()) {
      Route route = stack.pop();
      furthest = Math.max(furthest, route.point.next);
      if (furthest == answered.size()) {
        return Optional.empty();
      } else if (steps > maxSteps) {
        return Optional.of(
            Finding.undecided("key " + key.get(0).key() + ": too many orders to try"));
      } else if (isNew(route)) {
        extend(route);
      }
    }
    Operation stuck = answered.get(furthest);
    return Optional.of(
        new Finding(
            Verdict.INVALID,
            "key " + stuck.key() + " is not linearizable: no order allows " + stuck,
            evidence(key, stuck)));
  }

  /** Pushes what can come next, with the likeliest on top: the earliest answer. */
  private void extend(Route route) {
    Point at = route.point;
    for (int i = 0; i < doubtful.size(); i++) {
      Doubtful kind = doubtful.get(i);
      if (route.used[i] < kind.starts.size()
          && kind.starts.get(route.used[i]) < answered.get(at.next).end()
          && kind.effect.allows(at.state)) {
        int[] used = route.used.clone();
        used[i]++;
        steps += used.length;
        stack.push(
            new Route(
                settle(at.next, blur(kind.effect.after(at.state)), (BitSet) at.placed.clone()),
                used));
      }
    }
    int[] candidates = openAt(at.next);
    for (int i = candidates.length - 1; i >= 0; i--) {
      int index = candidates[i];
      Effect effect = effects.get(index);
      if (!at.placed.get(index - at.next) && effect.allows(at.state)) {
        BitSet placed = (BitSet) at.placed.clone();
        placed.set(index - at.next);
        stack.push(new Route(settle(at.next, blur(effect.after(at.state)), placed), route.used));
      }
    }
  }

  /** Places whatever only looks and is content, and moves past the answers that are placed. */
  private Point settle(int from, @Nullable String state, BitSet placed) {
    int next = from;
    for (; next < answered.size(); next++) {
      for (int index : openAt(next)) {
        steps++;
        if (effects.get(index).onlyLooks() && effects.get(index).allows(state)) {
          placed.set(index - from);
        }
      }
      if (!placed.get(next - from)) {
        break;
      }
    }
    return new Point(next, state, placed.get(next - from, Math.max(next - from, placed.length())));
  }

  /** The operations that are under way at an answer, in the order of their own answers. */
  private int[] openAt(int answer) {
    while (open.size() <= answer) {
      int next = open.size();
      IntStream.Builder indexes = IntStream.builder();
      if (next > 0) {
        Arrays.stream(open.get(next - 1)).skip(1).forEach(indexes);
      }
      while (!uncalled.isEmpty()
          && answered.get(uncalled.element()).start() < answered.get(next).end()) {
        indexes.add(uncalled.remove());
      }
      open.add(indexes.build().sorted().toArray());
    }
    return open.get(answer);
  }

  private boolean isNew(Route route) {
    List<int[]> earlier = visited.computeIfAbsent(route.point, _ -> new ArrayList<>(1));
    steps += earlier.size();
    return earlier.stream()
            .noneMatch(
                used -> IntStream.range(0, used.length).allMatch(i -> used[i] <= route.used[i]))
        && earlier.add(route.used);
  }

  /** Keeps a value only if something that is compared begins with it. */
  private @Nullable String blur(@Nullable String value) {
    if (value == null) {
      return null;
    }
    String longer = compared.ceiling(value);
    return longer != null && longer.startsWith(value) ? value : unseen;
  }

  /** The last changes, and the last look at the value, up to the answer that cannot be placed. */
  private static List<Operation> evidence(List<Operation> key, Operation stuck) {
    List<Operation> earlier =
        key.stream()
            .filter(
                other -> other.start() < stuck.end() && !other.isFailed() && !other.equals(stuck))
            .toList();
    List<Operation> shown =
        new ArrayList<>(
            last(
                MAX_EVIDENCE - 4,
                earlier.stream().filter(other -> !other.f().equals("read")).toList()));
    shown.addAll(
        last(
            3,
            earlier.stream()
                .filter(other -> other.f().equals("read") && other.precedes(stuck))
                .toList()));
    shown.sort(comparingLong(Operation::start));
    shown.add(stuck);
    return shown;
  }

  private static List<Operation> last(int count, List<Operation> operations) {
    return operations.subList(Math.max(0, operations.size() - count), operations.size());
  }
}
