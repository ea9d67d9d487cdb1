package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.lmax.disruptor.EventFactory;
import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import com.lmax.disruptor.SequenceBarrier;
import com.lmax.disruptor.WaitStrategy;
import com.lmax.disruptor.dsl.Disruptor;
import dev.cairn.protocol.net.Loop;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * One of a replica's three queues, for proposals, for the disk and for applying, emptied by errands
 * of the Raft loop. JRaft gives each a thread, and waking those in turn would be most of a round.
 * It has no setting for this, so its private fields are replaced, as they are in version 1.4.1.
 */
final class RaftQueue implements WaitStrategy {

  private final RingBuffer<Object> ring;
  private final EventPoller<Object> poller;
  private final EventHandler<Object> handler;
  private final Chore draining;
  private final Consumer<Throwable> onFatal;

  private RaftQueue(
      EventFactory<Object> events,
      EventHandler<Object> handler,
      Executor errands,
      Consumer<Throwable> onFatal) {
    this.handler = handler;
    this.draining = new Chore(errands, this::drain);
    this.onFatal = onFatal;
    this.ring = RingBuffer.createMultiProducer(events, GroupOptions.QUEUE_SIZE, this);
    this.poller = ring.newPoller();
    ring.addGatingSequences(poller.getSequence());
  }

  /** To be called while the node starts, once it has made its queues and before it uses them. */
  static void install(NodeImpl node, Loop loop, DiskTurns disk, Consumer<Throwable> onFatal) {
    Executor proposing = loop.errands();
    replace(
        node,
        "applyDisruptor",
        "applyQueue",
        "LogEntryAndClosure",
        work -> proposing.execute(() -> RaftPool.sendingWithin(work)),
        onFatal);
    replace(
        Privates.get(node, "logManager"),
        "disruptor",
        "diskQueue",
        "StableClosureEvent",
        disk,
        onFatal);
    replace(
        Privates.get(node, "fsmCaller"),
        "disruptor",
        "taskQueue",
        "ApplyTask",
        loop.errands(),
        onFatal);
  }

  @Override
  public void signalAllWhenBlocking() {
    draining.signal();
  }

  @Override
  public long waitFor(long sequence, Sequence cursor, Sequence dependent, SequenceBarrier barrier) {
    throw new UnsupportedOperationException("no thread waits for this queue");
  }

  private void drain() {
    try {
      poller.poll(this::handle);
    } catch (Exception e) {
      onFatal.accept(e);
    }
  }

  /** The queue goes on past a failure, or the request to stop would never be reached. */
  private boolean handle(Object event, long sequence, boolean last) {
    try {
      handler.onEvent(event, sequence, last);
    } catch (Exception | Error e) {
      onFatal.accept(e);
    }
    return true;
  }

  @SuppressWarnings("unchecked") // The factory and the handler are for the same events.
  private static void replace(
      Object owner,
      String disruptor,
      String queue,
      String event,
      Executor errands,
      Consumer<Throwable> onFatal) {
    var made =
        new RaftQueue(
            (EventFactory<Object>) Privates.make(owner, event + "Factory"),
            (EventHandler<Object>) Privates.make(owner, event + "Handler", owner),
            errands,
            onFatal);
    Privates.set(owner, queue, made.ring);
    ((Disruptor<?>) Privates.get(owner, disruptor)).halt();
  }
}
