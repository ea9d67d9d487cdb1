package dev.cairn.chaos.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.history.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinearizabilityTest {
  @Test
  void agreesWithBruteForce() {
    int[] verdicts = new int[2];
    for (long seed = 0; seed < 10_000; seed++) {
      List<Operation> operations = simulate(new Random(seed), 3, 7, 5).operations();
      boolean expected =
          hasOrder(operations.stream().filter(operation -> !operation.isFailed()).toList(), null);
      assertThat(Linearizability.check(operations, Linearizability.STEPS).map(Finding::verdict))
          .as("seed %d: %s", seed, operations)
          .isEqualTo(expected ? Optional.empty() : Optional.of(Verdict.INVALID));
      verdicts[expected ? 0 : 1]++;
    }
    assertThat(IntStream.of(verdicts))
        .as("valid and invalid histories")
        .allMatch(count -> count > 1_000);
  }

  @Test
  void decidesALongHistoryWithManyCallers() {
    assertThat(Checkers.check(simulate(new Random(1), 6, 2_000, Integer.MAX_VALUE))).isEmpty();
  }

  @Test
  void saysUndecidedRatherThanSearchForEver() {
    String calls =
        IntStream.range(0, 30).mapToObj(i -> i + " invoke write " + i + ";").collect(joining());
    String answers =
        IntStream.range(0, 30).mapToObj(i -> i + " ok write " + i + ";").collect(joining());
    History history = Script.of(calls + answers + "0 invoke read; 0 ok read other");
    assertThat(Linearizability.check(history.operations(), 100_000))
        .map(Finding::verdict)
        .hasValue(Verdict.UNDECIDED);
  }

  /** Callers of a real register, of whose answers one in {@code liesOneIn} is made up. */
  private static History simulate(Random random, int callers, int operations, int liesOneIn) {
    List<Event> events = new ArrayList<>();
    Event[] called = new Event[callers];
    Event[] answers = new Event[callers];
    String state = null;
    for (int begun = 0; begun < operations || Stream.of(called).anyMatch(Objects::nonNull); ) {
      int caller = random.nextInt(callers);
      Event call = called[caller];
      if (call == null && begun < operations) {
        String f = List.of("read", "read", "write", "append", "cas").get(random.nextInt(5));
        String letter = random.nextBoolean() ? "a" : "b";
        Object value =
            f.equals("read")
                ? null
                : f.equals("cas")
                    ? Arrays.asList(anyValue(random), letter)
                    : f.equals("write") ? anyValue(random) : letter;
        called[caller] = new Event(begun++, Event.Type.INVOKE, f, "k", value, null, 0);
        events.add(called[caller]);
      } else if (call != null && answers[caller] == null) {
        int fate = random.nextInt(Math.max(8, operations / 8));
        Event.Type type = fate == 0 ? Event.Type.FAIL : fate <= 2 ? Event.Type.INFO : Event.Type.OK;
        String seen = random.nextInt(liesOneIn) == 0 ? anyValue(random) : state;
        Boolean swapped =
            call.value() instanceof List<?> pair ? Objects.equals(seen, pair.get(0)) : null;
        answers[caller] =
            new Event(
                call.process(),
                type,
                call.f(),
                "k",
                call.f().equals("read") ? seen : call.value(),
                swapped,
                0);
        state = fate <= 1 ? state : after(call, state);
      } else if (call != null) {
        events.add(answers[caller]);
        called[caller] = null;
        answers[caller] = null;
      }
    }
    return History.of(events);
  }

  private static String anyValue(Random random) {
    return Arrays.asList(null, "", "a", "b", "ab").get(random.nextInt(5));
  }

  /** Tries every order. Operations with an unknown outcome may be left over. */
  private static boolean hasOrder(List<Operation> left, String state) {
    return left.stream().noneMatch(Operation::isOk)
        || left.stream()
            .filter(
                next -> left.stream().noneMatch(other -> other.precedes(next)) && fits(next, state))
            .anyMatch(next ->
                hasOrder(
                    left.stream().filter(other -> !other.equals(next)).toList(),
                    after(next.call(), state)));
  }

  private static boolean fits(Operation operation, String state) {
    if (operation.isOk() && operation.call().value() instanceof List<?> pair) {
      return operation.answer().swapped() == Objects.equals(state, pair.get(0));
    }
    return !operation.isOk()
        || !operation.f().equals("read")
        || Objects.equals(state, operation.result());
  }

  private static String after(Event call, String state) {
    return switch (call.f()) {
      case "write" -> (String) call.value();
      case "append" -> requireNonNullElse(state, "") + call.value();
      case "cas" ->
          Objects.equals(state, ((List<?>) call.value()).get(0))
              ? (String) ((List<?>) call.value()).get(1)
              : state;
      default -> state;
    };
  }
}
