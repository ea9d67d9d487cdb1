package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.CallException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call by the user: commands, and how their results become its value. The I/O thread owns it
 * from submission until its last command is resolved.
 */
final class Request<T> {
  /** What an operation under way costs beyond its key and value. */
  private static final int OVERHEAD_BYTES = 512;

  final List<? extends Command> commands;
  final CompletableFuture<T> future = new CompletableFuture<>();
  long deadlineNanos;
  @Nullable Conduit conduit;
  Gateway.@Nullable Receiver receiver;

  /** Completed on the I/O thread, if the caller waits itself instead of using {@link #future}. */
  @Nullable CountDownLatch waiter;

  @Nullable CallException failure;

  /** Whether others hold its values too, so that a codec must be given copies. */
  boolean sharesValues;

  private final Function<Result[], T> finish;
  private final Result[] results;
  private final int costBytes;
  private int unresolved;

  private Result.@Nullable Refused refusal;
  private boolean mayHaveApplied;

  Request(List<? extends Command> commands, Function<Result[], T> finish) {
    long bytes = 0;
    for (Command command : commands) {
      bytes += command.sizeBytes();
    }
    if (bytes > Limits.MAX_REQUEST_BYTES) {
      throw new IllegalArgumentException(
          Limits.exceeded("request", bytes, Limits.MAX_REQUEST_BYTES));
    }
    this.commands = commands;
    this.finish = finish;
    this.results = new Result[commands.size()];
    this.unresolved = commands.size();
    this.costBytes =
        (int) Math.min(bytes + OVERHEAD_BYTES * (commands.size() + 1L), Limits.MAX_REQUEST_BYTES);
  }

  static <T> Request<T> of(Command command, Function<Result, T> finish) {
    return new Request<>(List.of(command), results -> finish.apply(results[0]));
  }

  int costBytes() {
    return costBytes;
  }

  /** How long the cluster may hold back its answer on purpose. */
  long waitMillis() {
    return commands.size() == 1 && commands.get(0) instanceof Read read && read.waits()
        ? Read.WAIT_MILLIS
        : 0;
  }

  boolean isPipelined() {
    return conduit != null && conduit.reads() == Conduit.Reads.AMONG_WRITES;
  }

  boolean writes() {
    return commands.stream().anyMatch(Write.class::isInstance);
  }

  /** Records a command's result, and says whether it was the last. */
  boolean resolve(int index, Result result) {
    results[index] = result;
    if (result instanceof Result.Refused refused) {
      refusal = refused;
    } else {
      mayHaveApplied |= commands.get(index) instanceof Write;
    }
    return --unresolved == 0;
  }

  /** Records a command's failure, and says whether it was the last. */
  boolean fail(CallException cause, boolean ambiguous) {
    failure = cause;
    mayHaveApplied |= ambiguous;
    return --unresolved == 0;
  }

  /** The call's value. Runs the user's codec, so never on the I/O thread. */
  T value() {
    if (failure != null) {
      throw CairnException.after(failure, mayHaveApplied);
    } else if (refusal != null) {
      throw mayHaveApplied
          ? new CairnException(
              CairnException.Reason.OUTCOME_UNKNOWN,
              "only some of the writes were applied (" + refusal.message() + ")")
          : CairnException.of(refusal);
    }
    for (int i = 0; sharesValues && i < results.length; i++) {
      if (results[i] instanceof Result.Found found) {
        results[i] =
            new Result.Found(found.value().clone(), found.version(), found.expiresAtMillis());
      }
    }
    return finish.apply(results);
  }

  /** Hands on what came of its one command, on the I/O thread. */
  void tellReceiver() {
    if (failure != null) {
      requireNonNull(receiver).fail(CairnException.after(failure, mayHaveApplied));
    } else {
      requireNonNull(receiver).accept(results[0]);
    }
  }

  void completeFuture() {
    try {
      future.complete(value());
    } catch (RuntimeException | Error e) {
      future.completeExceptionally(e);
    }
  }
}
