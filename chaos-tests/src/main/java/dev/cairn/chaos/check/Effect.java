package dev.cairn.chaos.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.chaos.history.Operation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an operation requires of a register, and does to it. An absent value is null.
 *
 * @param operand the value that is required, ruled out or appended
 * @param written the value that is written
 */
record Effect(Kind kind, @Nullable String operand, @Nullable String written) {
  enum Kind {
    IS,
    IS_NOT,
    WRITE,
    SWAP,
    APPEND
  }

  /** For an operation that happened, or that may have and would then have changed something. */
  static Effect of(Operation operation) {
    Object value = operation.call().value();
    return switch (operation.f()) {
      case "read" -> new Effect(Kind.IS, (String) operation.result(), null);
      case "write" -> new Effect(Kind.WRITE, null, (String) value);
      case "append" -> new Effect(Kind.APPEND, operation.argument(), null);
      default -> {
        List<?> pair = (List<?>) requireNonNull(value);
        boolean swapped =
            !operation.isOk() || requireNonNull(requireNonNull(operation.answer()).swapped());
        yield swapped
            ? new Effect(Kind.SWAP, (String) pair.get(0), (String) pair.get(1))
            : new Effect(Kind.IS_NOT, (String) pair.get(0), null);
      }
    };
  }

  boolean onlyLooks() {
    return kind == Kind.IS || kind == Kind.IS_NOT;
  }

  /** The value that it compares the register with, if any. */
  @Nullable String compared() {
    return kind == Kind.APPEND ? null : operand;
  }

  boolean allows(@Nullable String state) {
    return kind == Kind.WRITE
        || kind == Kind.APPEND
        || Objects.equals(state, operand) != (kind == Kind.IS_NOT);
  }

  @Nullable String after(@Nullable String state) {
    return kind == Kind.APPEND ? requireNonNullElse(state, "") + operand : written;
  }
}
