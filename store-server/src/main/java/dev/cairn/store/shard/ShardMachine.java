package dev.cairn.store.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.feed.Waiters;
import dev.cairn.store.storage.Contents;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.storage.Staging;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A shard as its Raft group sees it. */
public final class ShardMachine implements StateMachine<Step, Applied> {
  private final ShardData data;
  private final Staging staging;
  private final Digester digester;
  private final Waiters waiters = new Waiters();
  private final LoadMeter load = new LoadMeter();
  private final Executor flushers;
  private final Executor compactions;
  private final Consumer<ShardData> onChild;
  private volatile BiConsumer<ShardState, Applied> onApplied = (_, _) -> {};
  private volatile CompletableFuture<Void> flush = completedFuture(null);

  /** A shard that gives {@code onChild} what it splits off, before it lets go of those slots. */
  public ShardMachine(
      ShardData data,
      Staging staging,
      Digester digester,
      Executor flushers,
      Executor compactions,
      Consumer<ShardData> onChild) {
    this.data = data;
    this.staging = staging;
    this.digester = digester;
    this.flushers = flushers;
    this.compactions = compactions;
    this.onChild = onChild;
  }

  public ShardData data() {
    return data;
  }

  public ShardInfo info() {
    return data.state().info();
  }

  public LoadMeter load() {
    return load;
  }

  /** Has {@code listener} told of each entry, with the state before it, ahead of any reply. */
  void onApplied(BiConsumer<ShardState, Applied> listener) {
    onApplied = listener;
  }

  Waiters waiters() {
    return waiters;
  }

  Digester digester() {
    return digester;
  }

  /** The work that the last {@link Step.Flush} started. */
  CompletableFuture<Void> flush() {
    return flush;
  }

  @Override
  public MessageType<Step> commandType() {
    return Step.TYPE;
  }

  @Override
  public long appliedIndex() {
    return data.state().appliedIndex();
  }

  @Override
  public Applied apply(long index, Step step) {
    ShardState before = data.state();
    Applied applied = data.apply(step, index, onChild);
    onApplied.accept(before, applied);
    waiters.wake(applied.changes().keySet(), data.tail().add(applied));
    if (step instanceof Step.Adopt || step instanceof Step.Split) {
      waiters.wakeAll();
    }
    if (!applied.cleared().isEmpty()) {
      compactions.execute(() -> data.compact(applied.cleared()));
    } else if (step instanceof Step.Digest) {
      digester.start(data.freeze());
    } else if (step instanceof Step.Flush) {
      flush = CompletableFuture.runAsync(data::persist, flushers);
    }
    return applied;
  }

  @Override
  public Members members() {
    return info().members();
  }

  @Override
  public Step enrol(Members next) {
    return new Step.Enrol(next);
  }

  @Override
  public void skipTo(long index) {
    data.skipTo(index);
  }

  @Override
  public void persist() {
    data.persist();
  }

  @Override
  public StateMachine.Source export() {
    return new Contents(data.freeze());
  }

  @Override
  public StateMachine.Sink receive() {
    return staging.receive(data);
  }
}
