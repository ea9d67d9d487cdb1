package dev.cairn.benchmarks.trial;

import static java.util.Objects.requireNonNull;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The processes of another store, in which one Raft group holds every key. For one thread. */
public abstract class Peer implements Contender {
  private static final Duration MAX_WAIT = Duration.ofSeconds(90);
  private static final long POLL_MILLIS = 200;

  private final Path directory;
  private final Map<Integer, Process> processes = new HashMap<>();

  protected Peer(Path directory) {
    this.directory = directory;
  }

  /** What runs a node, in a working directory of its own. */
  protected abstract List<String> command(int node);

  /** The leader, if there is one and every node has joined it. */
  protected abstract OptionalInt findLeader() throws InterruptedException;

  @Override
  public final void start(int node) throws IOException {
    Path home = Files.createDirectories(directory.resolve("node-" + node));
    processes.put(
        node,
        new ProcessBuilder(command(node))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(directory.resolve("node-" + node + ".log").toFile()))
            .start());
  }

  @Override
  public final void kill(int node) {
    requireNonNull(processes.remove(node)).destroyForcibly().onExit().join();
  }

  @Override
  public final int awaitLeader(byte[] key) throws InterruptedException {
    return awaitLeader();
  }

  protected final int awaitLeader() throws InterruptedException {
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < MAX_WAIT.toNanos()) {
      if (!processes.values().stream().allMatch(Process::isAlive)) {
        throw new Failure(Exit.FAILED, "a node has ended");
      }
      OptionalInt leader = findLeader();
      if (leader.isPresent()) {
        return leader.getAsInt();
      }
      Thread.sleep(POLL_MILLIS);
    }
    throw new Failure(Exit.UNAVAILABLE, "the nodes have not all joined a leader");
  }

  @Override
  public final void close() {
    List.copyOf(processes.keySet()).forEach(this::kill);
  }
}
