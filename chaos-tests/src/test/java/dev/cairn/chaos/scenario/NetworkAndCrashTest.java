package dev.cairn.chaos.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.chaos.network.Frame;
import dev.cairn.chaos.network.Rule;
import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.Count;
import dev.cairn.client.Counter;
import dev.cairn.consensus.raft.Envelope;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NetworkAndCrashTest extends Scenarios {
  @Override
  boolean preloaded() {
    return false;
  }

  @Test
  void everyReplicaHasTheSameTotalAfterKillsAmidIncrements() {
    AtomicBoolean stopped = new AtomicBoolean();
    CompletableFuture<Long> acknowledged =
        CompletableFuture.supplyAsync(
            () ->
                Stream.generate(() -> data.counter("total").add(1))
                        .takeWhile(_ -> !stopped.get())
                        .count()
                    + 1,
            task -> new Thread(task).start());
    for (int victim : List.of(follower, leader)) {
      bed.kill(List.of(victim));
      heal();
    }
    stopped.set(true);
    String total = acknowledged.join().toString();

    for (int node : bed.nodes()) {
      promote(node);
      assertThat(value("total")).isEqualTo(total);
    }
  }

  @Test
  void aLargeWriteIsGivenTimeForItsBytesBeforeItIsSentAgain() {
    List<Long> sentNanos = new CopyOnWriteArrayList<>();
    try (Cairn client = bed.connect(Duration.ofSeconds(30))) {
      bed.relay()
          .impose(
              Rule.drop(frame ->
                  frame.calls(Writes.METHOD)
                      && sentNanos.add(System.nanoTime())
                      && sentNanos.size() == 1));
      var data = client.namespace("default");
      String value = "x".repeat(4 << 20);
      long startNanos = System.nanoTime();

      data.put("large", value);

      assertThat(Duration.ofNanos(sentNanos.get(1) - startNanos))
          .isGreaterThan(Duration.ofSeconds(2));
    }
  }

  @Test
  void brokenConnectionsDoNotMakeAClientWaitLongerForALostReply() {
    AtomicInteger sent = new AtomicInteger();
    try (Cairn client = bed.connect(Duration.ofSeconds(10))) {
      bed.relay()
          .impose(Rule.reset(frame -> frame.calls(Writes.METHOD) && sent.incrementAndGet() <= 15));
      bed.relay().impose(Rule.drop(frame -> frame.calls(Writes.METHOD) && sent.get() == 16));

      client.namespace("default").put("retried", "once");
    }
    assertThat(sent).hasValueGreaterThan(16);
    assertThat(value("retried")).isEqualTo("once");
  }

  @Test
  void aThawedLeaderGivesNoOldValue() {
    data.put("frozen", "old");
    try (Network network = new Network("reader", 1)) {
      Link direct = new Link(network, bed.cluster().address(leader), Hello.anonymous());
      Reads read = new Reads(1, 1, List.of(Read.Get.of("frozen".getBytes(UTF_8))));
      assertThat(direct.call(Reads.METHOD, read, 10_000).join()).isInstanceOf(Reply.Served.class);

      bed.pause(leader);
      data.put("frozen", "new");
      List<CompletableFuture<Reply>> queued =
          IntStream.range(0, 100).mapToObj(_ -> direct.call(Reads.METHOD, read, 30_000)).toList();
      bed.heal();

      assertThat(queued)
          .map(CompletableFuture::join)
          .allMatch(reply -> reply instanceof Reply.Redirect);
    }
  }

  @Test
  void noKeyIsEverMissingWhileEverythingRestarts() {
    data.put("polled", "there");
    bed.kill(bed.nodes());
    bed.heal();
    try (Network network = new Network("reader", 1)) {
      Reads read = new Reads(1, 1, List.of(Read.Get.of("polled".getBytes(UTF_8))));
      List<Link> links =
          bed.nodes().stream()
              .map(node -> new Link(network, bed.cluster().address(node), Hello.anonymous()))
              .toList();
      List<Reply.Served> served = new ArrayList<>();
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(2))
          .until(() -> {
            for (Link link : links) {
              if (link.call(Reads.METHOD, read, 5_000).handle((reply, _) -> reply).join()
                  instanceof Reply.Served answer) {
                served.add(answer);
              }
            }
            return served.size() >= 20;
          });
      assertThat(served).allMatch(answer -> answer.results().get(0) instanceof Result.Found);
    }
  }

  @Test
  void aSnapshotReachesTheCache() {
    data.putAll(Map.of("overwritten", "old", "deleted", "old"));
    assertThat(data.getAll(List.of("overwritten", "deleted"))).hasSize(2);
    long installed = snapshotsInstalled(leader);
    isolate(leader);
    data.put("overwritten", "new");
    data.delete("deleted");
    outrunTheLog(40);

    promote(leader);

    assertThat(snapshotsInstalled(leader)).isGreaterThan(installed);
    assertThat(value("overwritten")).isEqualTo("new");
    assertThat(value("deleted")).isNull();
  }

  @Test
  void aRetryUnderTheNextLeaderGetsTheFirstResult() {
    Counter counter = data.counter("retried");
    counter.add(1);
    AtomicBoolean armed = new AtomicBoolean();
    AtomicBoolean dropped = new AtomicBoolean();
    bed.relay()
        .impose(
            Rule.drop(frame -> {
              armed.compareAndSet(false, frame.calls(Writes.METHOD));
              boolean reply = armed.get() && frame.from() == leader && frame.to() == Frame.CLIENT;
              dropped.compareAndSet(false, reply);
              return reply;
            }));

    CompletableFuture<Count> result = counter.addAsync(1, Bounds.none());
    await().untilTrue(dropped);
    bed.kill(List.of(leader));

    assertThat(result.join()).isEqualTo(new Count(true, 2));
    assertThat(value("retried")).isEqualTo("2");
  }

  @Test
  void overloadGivesBusyAndWritesResumeWhenItEnds() {
    bed.relay()
        .impose(
            Rule.stall(frame -> frame.calls(Envelope.APPEND) && frame.bytes().length > 1 << 20));
    Write large = new Write.Put("large".getBytes(UTF_8), null, new byte[4 << 20], Write.ANY, null);
    try (Network network = new Network("flood", 1)) {
      Link direct = new Link(network, bed.cluster().address(leader), Hello.anonymous());
      long now = System.currentTimeMillis();
      List<CompletableFuture<Fault>> flood =
          IntStream.range(0, 14)
              .mapToObj(client ->
                  direct.call(
                      Writes.METHOD,
                      new Writes(1, 1, client, new long[1], List.of(large), now, now, 0),
                      30_000))
              .map(call ->
                  call.handle(
                      (_, error) -> error == null ? null : CallException.from(error).fault()))
              .toList();
      await()
          .atMost(PATIENCE)
          .until(() -> flood.stream().anyMatch(call -> call.getNow(null) == Fault.BUSY));
      bed.heal();
      flood.forEach(CompletableFuture::join);
    }
    try (Cairn hasty = bed.connect(Duration.ofSeconds(5))) {
      hasty.namespace("default").put("after the flood", "written");
    }
    assertThat(value("after the flood")).isEqualTo("written");
  }

  @Test
  void dataIsServedWhileThePlacementDriverIsCutOff() {
    bed.relay().impose(Rule.drop(Frame::isForDriver));
    await()
        .atMost(PATIENCE)
        .until(() -> bed.client().admin().status().placementDriver().leader() == 0);
    try (Cairn newcomer = bed.connect(PATIENCE)) {
      newcomer.namespace("default").put("unaided", "yes");
    }
    assertThat(value("unaided")).isEqualTo("yes");
  }
}
