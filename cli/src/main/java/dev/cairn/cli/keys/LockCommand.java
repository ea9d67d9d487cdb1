package dev.cairn.cli.keys;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Lease;
import dev.cairn.client.Namespace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lock",
    description = {
      "Run a command while holding a lock.",
      "The command gets the fencing token in CAIRN_FENCING_TOKEN, and is ended if the lock is lost."
    })
public final class LockCommand extends KeysCommand {
  private static final long MAX_GRACE_MILLIS = 1_000;

  @Parameters(index = "0", paramLabel = "KEY")
  private String key;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "With its arguments, after '--'.")
  private List<String> command;

  @Option(
      names = "--ttl",
      paramLabel = "D",
      description = "How long the lock outlasts a holder that dies. Default: 10s.")
  private Duration ttl = Duration.ofSeconds(10);

  @Option(
      names = "--wait",
      paramLabel = "D",
      description = "How long to wait for another holder. Default: for ever.")
  private Duration wait = Duration.ofNanos(Long.MAX_VALUE);

  public LockCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    try (Lease lease =
        keys.tryLock(Text.bytes(key), ttl, wait)
            .orElseThrow(() ->
                new Failure(
                    Exit.CONDITION_NOT_MET, "another holds the lock " + Text.quoted(key)))) {
      ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
      builder.environment().put("CAIRN_FENCING_TOKEN", Long.toString(lease.fencingToken()));
      Process process = builder.start();
      Thread onSignal =
          new Thread(() -> {
            end(process);
            lease.close();
          });
      Runtime.getRuntime().addShutdownHook(onSignal);
      CompletableFuture.anyOf(process.onExit(), lease.lost()).join();
      if (!lease.isHeld()) {
        end(process);
        throw new Failure(Exit.OUTCOME_UNKNOWN, "the lock was lost while the command ran");
      } else if (process.exitValue() != 0) {
        throw new Failure(Exit.FAILED, "the command ended with exit code " + process.exitValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * With all that it has started, and within the tenth of its time that a lost lock still lasts.
   */
  private void end(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> all =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      all.forEach(ProcessHandle::destroy);
      process
          .onExit()
          .completeOnTimeout(process, Math.min(MAX_GRACE_MILLIS, ttl.toMillis() / 20), MILLISECONDS)
          .join();
      all.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
