package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client's traffic to one shard, and its only retry loop. Owned by the I/O thread.
 *
 * <p>A lane has at most one batch of writes under way, made of its oldest unresolved ones. That
 * keeps writes in order, tells the shard that all earlier results can be forgotten, and lets the
 * next batch grow for as long as a Raft round takes. A pipeline's reads queue with the writes, and
 * go as batches of their own in between.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Replies and timers call back into the lane.
final class Lane extends Dispatch.Sender {

  static final String GIVEN_UP = "the wait was given up";

  private static final long MAX_BACKOFF_MILLIS = 40;

  /** So many take longer than an election. Nodes may then be starting, and need their cores. */
  private static final int FAILURES_OF_AN_OUTAGE = 32;

  private static final long OUTAGE_BACKOFF_MILLIS = 300;
  private static final long DEADLINE_CHECK_MILLIS = 10;

  /** A write that is out at its deadline gets this long for an answer that would settle it. */
  private static final long GRACE_NANOS = MILLISECONDS.toNanos(100);

  private final Cluster cluster;
  private final EventLoop loop;
  private final Lanes lanes;
  private final Dispatch dispatch;
  private final int shard;
  private final Deque<Operation> reads = new ArrayDeque<>();
  private final Deque<Operation> ordered = new ArrayDeque<>();
  private final List<List<Operation>> batchesOut = new ArrayList<>();
  private final Patience patience = new Patience();
  private int readBatchesOut;
  private boolean orderedBatchOut;

  private ShardInfo info;
  private long incarnation;
  private @Nullable Routes routes;
  private int leader;
  private long clockOffsetMillis;
  private int failures;
  private boolean backingOff;
  private boolean checkScheduled;
  private long latestDeadlineNanos = System.nanoTime();

  /** Whether an operation may be queued behind one with a later deadline. */
  private boolean latecomers;

  private @Nullable CallException lastFailure;

  Lane(Lanes lanes, ShardInfo info, int leader, long timeMillis) {
    this.lanes = lanes;
    this.dispatch = lanes.dispatch;
    this.cluster = dispatch.cluster;
    this.loop = cluster.loop();
    this.shard = info.id();
    this.info = info;
    this.leader = leader;
    this.clockOffsetMillis = timeMillis - monotonicMillis();
  }

  int firstSlot() {
    return info.slots().first();
  }

  void abandon() {

    Stream.concat(reads.stream(), batchesOut.stream().flatMap(List::stream))
        .forEach(
            operation -> dispatch.fail(operation, new CallException(Fault.UNAVAILABLE, GIVEN_UP)));
    reads.clear();
  }

  void add(Operation operation) {
    Deque<Operation> queue = operation.isOrdered() ? ordered : reads;
    latecomers |= operation.request.deadlineNanos - latestDeadlineNanos < 0;
    if (operation.request.deadlineNanos - latestDeadlineNanos > 0) {
      latestDeadlineNanos = operation.request.deadlineNanos;
    }
    queue.add(operation);
  }

  @Override
  void send() {
    lanes.takeWithdrawn(reads);
    lanes.takeWithdrawn(ordered);
    boolean open = followRoutes() && !backingOff;
    if (open && !orderedBatchOut && !ordered.isEmpty()) {
      orderedBatchOut = true;
      sendFrom(ordered);
    }
    while (open && readBatchesOut < dispatch.readBatches && !reads.isEmpty()) {
      readBatchesOut++;
      sendFrom(reads);
    }
    if (!checkScheduled && !(batchesOut.isEmpty() && reads.isEmpty() && ordered.isEmpty())) {
      checkScheduled = true;
      loop.schedule(
          this::expire, onlyWaits() ? Read.WAIT_MILLIS / 2 : DEADLINE_CHECK_MILLIS, MILLISECONDS);
    }
  }

  /** A read that waits has its lane to itself, and there may be thousands of those. */
  private boolean onlyWaits() {
    return batchesOut.size() == 1 && batchesOut.get(0).get(0).request.waitMillis() > 0;
  }

  private void sendFrom(Deque<Operation> queue) {
    Attempt attempt = Attempt.takeFrom(queue);
    if (attempt.batch().get(0).command instanceof Write) {
      call(Writes.METHOD, writesOf(attempt.batch()), attempt, null);
    } else {
      ReadSharing sharing = new ReadSharing(attempt.batch());
      call(
          Reads.METHOD,
          new Reads(shard, lanes.namespace, sharing.reads, lanes.view),
          attempt,
          sharing);
    }
  }

  /** Says false while a split waits for the batches that are out, whose writes must stay first. */
  @SuppressWarnings("ReferenceEquality") // New routes are a new object.
  private boolean followRoutes() {
    Routes latest = cluster.routes();
    if (latest == routes) {
      return true;
    }
    SlotRange slots = info.slots();
    ShardInfo now = latest.map().shardAt(slots.first());
    boolean split = now.slots().last() < slots.last();
    if (split && !batchesOut.isEmpty()) {
      return false;
    }
    routes = latest;
    info = now;
    if (split) {
      List<Operation> waiting = Stream.concat(reads.stream(), ordered.stream()).toList();
      reads.clear();
      ordered.clear();
      lanes.divide(
          latest.map(),
          new SlotRange(now.slots().last() + 1, slots.last()),
          leader,
          monotonicMillis() + clockOffsetMillis,
          waiting);
    }
    return true;
  }

  private Writes writesOf(List<Operation> batch) {
    long nowMillis = monotonicMillis() + clockOffsetMillis;
    long oldestMillis = Long.MAX_VALUE;
    long newestMillis = Long.MIN_VALUE;
    long[] numbers = new long[batch.size()];
    List<Write> commands = new ArrayList<>(batch.size());
    for (int i = 0; i < numbers.length; i++) {
      Operation operation = batch.get(i);
      if (!operation.ambiguous) {
        operation.sentMillis = nowMillis;
      }
      numbers[i] = operation.number;
      commands.add((Write) operation.command);
      oldestMillis = Math.min(oldestMillis, operation.sentMillis);
      newestMillis = Math.max(newestMillis, operation.sentMillis);
    }
    return new Writes(
        shard,
        lanes.namespace,
        lanes.clientId,
        numbers,
        commands,
        oldestMillis,
        newestMillis,
        incarnation);
  }

  @SuppressWarnings(
      "ReferenceEquality") // Two batches or queues may be equal, and yet not the same.
  private <Q> void call(
      Method<Q, Reply> method, Q request, Attempt attempt, @Nullable ReadSharing sharing) {
    int node = leader;
    long startMillis = monotonicMillis();
    batchesOut.add(attempt.batch());
    cluster
        .call(node, method, request, patience.millis() + attempt.extraMillis())
        .whenComplete((reply, error) -> {
          batchesOut.removeIf(out -> out == attempt.batch());
          if (attempt.queue() == ordered) {
            orderedBatchOut = false;
          } else {
            readBatchesOut--;
          }
          if (error == null) {
            onReply(node, reply, attempt.batch(), sharing);
          } else {
            CallException failure = CallException.from(error);
            patience.onFailure(
                failure.fault(), monotonicMillis() - startMillis - attempt.extraMillis());
            onFailure(node, failure, attempt.batch(), sharing == null);
          }
          attempt.requeueUnresolved();
          if (dispatch.sendFollows.getAsBoolean()) {
            dispatch.sendLater(this);
          } else {
            send();
          }
        });
  }

  private void onReply(
      int node, Reply reply, List<Operation> batch, @Nullable ReadSharing sharing) {
    if (reply instanceof Reply.Served served) {
      failures = 0;
      patience.onAnswer();
      lastFailure = null;
      List<Result> results = served.results();
      if (sharing == null) {
        clockOffsetMillis = served.timeMillis() - monotonicMillis();
      } else {
        lanes.revalidator.hear(sharing.reads, results.size(), served.adviceOrNone());
      }
      long bytes = 0;
      for (int i = 0; i < batch.size() && !dispatch.isSated(bytes); i++) {
        int place = sharing == null ? i : sharing.placeOf(i);
        if (place < results.size()) {
          dispatch.resolve(batch.get(i), results.get(place));
          bytes += sharing == null ? 0 : results.get(place).sizeBytes();
        }
      }
      if (served.retryAfterMillis() > 0) {
        lastFailure =
            new CallException(Fault.BUSY, "the namespace is at its limit on operations or bytes");
        pause(served.retryAfterMillis());
      }
    } else if (reply instanceof Reply.Forgotten forgotten) {
      clockOffsetMillis = forgotten.timeMillis() - monotonicMillis();
      incarnation = forgotten.incarnation();
      var tooOld =
          new CallException(Fault.UNKNOWN, "the shard does not remember the first attempt");
      batch.stream()
          .filter(operation -> operation.ambiguous)
          .forEach(operation -> dispatch.fail(operation, tooOld));
    } else if (reply instanceof Reply.Redirect redirect) {
      moveOn(node, redirect.leader());
      backOff(
          node,
          new CallException(Fault.UNAVAILABLE, "shard " + shard + " has no leader within reach"));
    } else {
      cluster.refresh(node);
      backOff(node, new CallException(Fault.UNAVAILABLE, "shard " + shard + " has split"));
    }
  }

  private void onFailure(int node, CallException failure, List<Operation> batch, boolean writing) {
    if (failure.fault().isFinal()) {
      batch.forEach(operation -> dispatch.fail(operation, failure));
      return;
    }
    if (failure.fault() == Fault.UNKNOWN) {
      batch.forEach(operation -> operation.ambiguous = writing);
    }
    if (failure.fault() != Fault.BUSY) {
      moveOn(node, 0);
    }
    backOff(failure.fault() == Fault.UNAVAILABLE ? node : 0, failure);
  }

  /** Turns from {@code node} to the one suggested, or else to the next replica. */
  private void moveOn(int node, int suggested) {
    if (leader == node) {
      List<Integer> replicas = info.nodes();
      leader =
          cluster.routes().addresses().containsKey(suggested)
              ? suggested
              : replicas.get((replicas.indexOf(node) + 1) % replicas.size());
    }
  }

  /**
   * The first failure, usually a change of leader, is retried at once.
   *
   * @param informant a node that has just answered, and may know better routes, or 0
   */
  private void backOff(int informant, CallException failure) {
    lastFailure = failure;
    if (!backingOff && failures++ > 0) {
      cluster.refresh(failures % 4 == 0 ? 0 : informant); // It may be cut off, and know no better.

      long ceilingMillis =
          failures > FAILURES_OF_AN_OUTAGE
              ? OUTAGE_BACKOFF_MILLIS
              : Math.min(1L << failures, MAX_BACKOFF_MILLIS);
      pause(ThreadLocalRandom.current().nextLong(ceilingMillis / 2, ceilingMillis));
    }
  }

  private void pause(long millis) {
    if (!backingOff) {
      backingOff = true;
      loop.schedule(
          () -> {
            backingOff = false;
            send();
          },
          millis,
          MILLISECONDS);
    }
  }

  private void expire() {
    checkScheduled = false;
    long now = System.nanoTime();
    CallException cause =
        lastFailure != null
            ? lastFailure
            : new CallException(Fault.UNAVAILABLE, "shard " + shard + " did not answer in time");
    List<Operation> overdue = new ArrayList<>();
    for (Deque<Operation> queue : List.of(reads, ordered)) {
      if (latecomers || (!queue.isEmpty() && now - queue.element().request.deadlineNanos >= 0)) {
        queue.removeIf(
            operation -> now - operation.request.deadlineNanos >= 0 && overdue.add(operation));
      }
    }
    overdue.forEach(operation -> dispatch.fail(operation, cause));
    latecomers &= !(reads.isEmpty() && ordered.isEmpty());
    for (List<Operation> batch : batchesOut) {
      for (Operation operation : batch) {
        boolean writing = operation.command instanceof Write;
        if (now - operation.request.deadlineNanos >= (writing ? GRACE_NANOS : 0)) {
          operation.ambiguous = writing;
          dispatch.fail(operation, cause);
        }
      }
    }
    send();
  }

  private static long monotonicMillis() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }
}
