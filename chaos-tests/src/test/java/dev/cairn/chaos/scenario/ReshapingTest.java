package dev.cairn.chaos.scenario;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.chaos.network.Frame;
import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.run.Audit;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.Count;
import dev.cairn.client.Counter;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.client.Placement;
import dev.cairn.consensus.raft.Envelope;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Network;
import dev.cairn.store.command.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Splits and moves with forced timing, one after another, on four nodes that are not balanced. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReshapingTest {
  private static final int SPARE = 3;

  private Testbed bed;
  private Namespace<String, String> data;
  private Placement placement;

  @BeforeAll
  void start(@TempDir(cleanup = org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    bed =
        new Testbed(
            directory,
            new Setup(
                3,
                true,
                List.of(
                    "--shards", "1", "--log-size", "64k", "--set", "balance=off,snapshot-rate=1g"),
                false,
                null));
    data = bed.client().namespace("default");
    placement = bed.client().admin().placement();
    bed.admit(SPARE);
    bed.await(
        "the spare was up",
        status -> status.node(SPARE + 1).filter(ClusterStatus.Node::up).isPresent());
  }

  @AfterEach
  void healAndAudit() {
    bed.heal();
    assertThat(Audit.of(bed, ReshapingTest::isAtRest)).isEmpty();
  }

  @AfterAll
  void stop() {
    bed.close();
  }

  /** The placement driver is cut off too, so the client learns of the split from the replicas. */
  @Test
  void aLeaderThatIsFrozenInASplitGivesNoOldValueOfTheNewShard() {
    data.put("frozen", "old");
    ClusterStatus.Shard parent = shardOf("frozen");
    int leader = bed.nodeOf(parent.group().leader());
    AtomicBoolean sent = new AtomicBoolean();
    bed.relay()
        .impose(
            Rule.stall(frame -> {
              sent.compareAndSet(false, frame.from() == leader && carriesSplit(frame));
              return sent.get() && frame.isBetweenNodes() && frame.to() == leader;
            }));
    try (Network network = new Network("reader", 1)) {
      Link direct = new Link(network, bed.cluster().address(leader), Hello.anonymous());
      Reads byOldRoute = new Reads(parent.id(), 1, List.of(Read.Get.of("frozen".getBytes(UTF_8))));
      assertThat(direct.call(Reads.METHOD, byOldRoute, 10_000).join())
          .isInstanceOf(Reply.Served.class);
      placement.splitAt(slot("frozen"));
      await().pollInterval(Duration.ofMillis(5)).untilTrue(sent);
      bed.pause(leader);
      bed.relay().impose(Rule.drop(Frame::isForDriver));

      data.put("frozen", "new");
      List<CompletableFuture<Reply>> queued =
          IntStream.range(0, 100)
              .mapToObj(_ -> direct.call(Reads.METHOD, byOldRoute, 30_000))
              .toList();
      bed.heal();

      assertThat(queued)
          .map(CompletableFuture::join)
          .noneMatch(reply -> reply instanceof Reply.Served);
      assertThat(shardOf("frozen").id()).isNotEqualTo(parent.id());
    }
  }

  @Test
  void aRetryGetsTheFirstResultAfterASplitAndAMove() {
    data.counter("retried").add(1);
    try (Cairn unlucky = bed.connect(Duration.ofMinutes(1))) {
      Counter counter = unlucky.namespace("default").counter("retried");
      AtomicInteger attempts = new AtomicInteger();
      String firstResult =
          new String(
              Writes.METHOD
                  .reply()
                  .encode(Reply.Served.of(List.of(new Result.Counted(2, true)), 0)),
              ISO_8859_1);
      bed.relay()
          .impose(
              Rule.drop(frame ->
                  frame.to() == Frame.CLIENT
                      && new String(frame.bytes(), ISO_8859_1).contains(firstResult)
                      && attempts.incrementAndGet() > 0));
      CompletableFuture<Count> result = counter.addAsync(1, Bounds.none());
      await().until(() -> attempts.get() > 0);

      split("retried");
      moveOff("retried", shardOf("retried").group().leader());
      assertThat(result).isNotDone();
      bed.relay().liftAll();

      assertThat(result.join()).isEqualTo(new Count(true, 2));
      assertThat(data.get("retried")).map(Entry::value).hasValue("2");
    }
  }

  @Test
  void aNodeThatSleptThroughSplitsMovesAndACutLogAgreesAfterwards() {
    List<String> keys = List.of("{late1}", "{late2}");
    ClusterStatus status = bed.client().admin().status();
    int sleeper =
        shardOf(keys.get(0)).group().replicas().stream()
            .filter(id -> id != status.placementDriver().leader())
            .findFirst()
            .orElseThrow();
    bed.kill(List.of(bed.nodeOf(sleeper)));
    long killedNanos = System.nanoTime();

    keys.forEach(this::split);
    moveOff(keys.get(0), sleeper);
    await()
        .until(() ->
            NANOSECONDS.toSeconds(System.nanoTime() - killedNanos)
                >= 3); // Until then the log is held for it.
    Map<String, String> written =
        IntStream.range(0, 200)
            .boxed()
            .collect(toMap(i -> (i < 20 ? keys.get(i % 2) : "") + i, _ -> "x".repeat(20_000)));
    written.forEach(data::put);
    bed.heal();

    assertThat(Audit.of(bed, ReshapingTest::isAtRest)).isEmpty();
    assertThat(bed.log(bed.nodeOf(sleeper))).contains("caught up by snapshot");
    assertThat(data.getAll(written.keySet())).hasSameSizeAs(written);
  }

  @Test
  void theLargestValuesAndACollectionMoveOnASmallHeap() {
    data.list("{large}list")
        .addAll(IntStream.range(0, 100_000).mapToObj(Integer::toString).toList());
    Namespace<String, byte[]> raw = bed.client().namespace("default", Codec.utf8(), Codec.bytes());
    byte[] largest = new byte[Limits.MAX_VALUE_BYTES];
    IntStream.range(0, 10).forEach(i -> raw.put("{large}" + i, largest));

    int target = moveOff("{large}", shardOf("{large}").group().leader());
    placement.transferLeader(shardOf("{large}").id(), target);
    bed.await(
        "the new replica led",
        status -> isAtRest(status) && status.shardAt(slot("{large}")).group().leader() == target);

    IntStream.range(0, 10)
        .forEach(
            i -> assertThat(raw.get("{large}" + i).orElseThrow().value()).hasSameSizeAs(largest));
    assertThat(data.list("{large}list").get(50_000)).hasValue("50000");
    data.delete("{large}list");
    IntStream.range(0, 10).forEach(i -> raw.delete("{large}" + i));
  }

  private void split(String key) {
    placement.splitAt(slot(key));
    bed.await(
        "the split was done",
        status ->
            status.shardAt(slot(key)).slots().first() == slot(key)
                && status.shardAt(slot(key)).group().leader() != 0);
  }

  /** Gives the node that the replica went to. */
  private int moveOff(String key, int from) {
    ClusterStatus.Shard shard = shardOf(key);
    int to =
        IntStream.rangeClosed(1, SPARE + 1)
            .filter(id -> !shard.group().replicas().contains(id))
            .findFirst()
            .orElseThrow();
    placement.move(shard.id(), from, to);
    bed.await(
        "the move was done",
        status -> !status.shardAt(slot(key)).group().replicas().contains(from));
    return to;
  }

  private ClusterStatus.Shard shardOf(String key) {
    return bed.await(
            "the shard had a leader", status -> status.shardAt(slot(key)).group().leader() != 0)
        .shardAt(slot(key));
  }

  private static boolean carriesSplit(Frame frame) {
    if (!frame.calls(Envelope.APPEND)) {
      return false;
    }
    try {
      var request =
          com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest.parseFrom(
              frame.request(Envelope.APPEND).message());
      int length =
          request.getEntriesCount() == 0
              ? 0
              : (int) request.getEntries(request.getEntriesCount() - 1).getDataLen();
      return frame.request(Envelope.APPEND).group() != ClusterMap.DRIVER_GROUP
          && length > 0
          && Step.TYPE.decode(
                  request.getData().substring(request.getData().size() - length).toByteArray())
              instanceof Step.Split;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isAtRest(ClusterStatus status) {
    return status.healthy() && status.current() && status.operations().isEmpty();
  }

  private static int slot(String key) {
    return Slots.of(key.getBytes(UTF_8));
  }
}
