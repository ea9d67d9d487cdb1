package dev.cairn.chaos.history;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A call with its end, if it had one.
 *
 * @param start the call's position in the history
 * @param end the end's position, or {@link #NEVER}
 */
public record Operation(Event call, @Nullable Event answer, long start, long end) {
  public static final long NEVER = Long.MAX_VALUE;

  public String f() {
    return call.f();
  }

  public String key() {
    return call.key();
  }

  public Event.Type outcome() {
    return answer == null ? Event.Type.INFO : answer.type();
  }

  /** Whether a real client made it, as opposed to the harness at a node's own port. */
  public boolean isByClient() {
    return call.process() >= 0;
  }

  public boolean isOk() {
    return outcome() == Event.Type.OK;
  }

  public boolean isFailed() {
    return outcome() == Event.Type.FAIL;
  }

  /** Whether it was acknowledged before {@code other} was called. */
  public boolean precedes(Operation other) {
    return isOk() && end < other.start;
  }

  public String argument() {
    return (String) requireNonNull(call.value());
  }

  public @Nullable Object result() {
    return requireNonNull(answer).value();
  }

  public long endMicros() {
    return requireNonNull(answer).micros();
  }

  @Override
  public String toString() {
    String asked = f() + (call.value() == null ? "" : " " + brief(call.value()));
    if (answer == null || !isOk()) {
      return asked + (isFailed() ? ": failed" : ": unknown");
    } else if (answer.swapped() != null) {
      return asked + (answer.swapped() ? ": swapped" : ": not swapped");
    }
    return call.value() != null && call.value().equals(answer.value())
        ? asked
        : asked + ": " + brief(answer.value());
  }

  /** The end of a long value, which is where appends differ. */
  private static String brief(@Nullable Object value) {
    String text = value == null ? "absent" : value.toString();
    return text.length() <= 48 ? text : "…" + text.substring(text.length() - 47);
  }
}
