package dev.cairn.chaos.unit;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.check.Checkers;
import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.history.Recorder;
import dev.cairn.chaos.nemesis.Episode;
import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.nemesis.Nemesis;
import dev.cairn.chaos.network.Frame;
import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.run.Audit;
import dev.cairn.chaos.run.Run;
import dev.cairn.chaos.testbed.Overdue;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.chaos.workload.Traffic;
import dev.cairn.chaos.workload.Workload;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.unit.Linkage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Faults in both units and on the link, with switches all the while, and then two forced switches.
 */
public final class UnitChaos {
  private static final List<Workload> WORKLOADS =
      List.of(
          Workload.REGISTER,
          Workload.COUNTER,
          Workload.APPEND,
          Workload.SET,
          Workload.TTL,
          Workload.BANK,
          Workload.LOCK);
  private static final List<Fault> FAULTS =
      List.of(
          Fault.KILL,
          Fault.KILL_ALL,
          Fault.PAUSE,
          Fault.PARTITION,
          Fault.LOST_REPLIES,
          Fault.SPLIT,
          Fault.MOVE);
  private static final List<Function<Predicate<Frame>, Rule>> LINK_FAULTS =
      List.of(
          Rule::stall, Rule::reset, link -> Rule.delay(25, link), link -> Rule.delay(150, link));

  private final AtomicInteger switches = new AtomicInteger();
  private final TwoUnits units;
  private final long seed;
  private final Consumer<String> progress;
  private volatile boolean stopped;

  private UnitChaos(TwoUnits units, long seed, Consumer<String> progress) {
    this.units = units;
    this.seed = seed;
    this.progress = progress;
  }

  /** Runs in an empty directory. */
  public static List<Finding> perform(
      long seed, Duration duration, Path directory, Consumer<String> progress)
      throws IOException, InterruptedException {
    Path history = directory.resolve("history.jsonl");
    List<Finding> findings = new ArrayList<>();
    try (TwoUnits units = new TwoUnits(directory, 3, true, Testbed.QUICK_START);
        Recorder recorder = new Recorder(history)) {
      units.link();
      findings.addAll(new UnitChaos(units, seed, progress).harm(recorder, duration));
      Random random = new Random(seed);
      for (int old = 0; old < 2 && findings.isEmpty(); old++) {
        findings.addAll(Takeover.perform(units, old, (seed + old) % 2 == 0, random));
      }
      IntStream.range(0, 2)
          .forEach(unit -> findings.addAll(Audit.of(units.bed(unit), ClusterStatus::healthy)));
    } catch (Overdue | CairnException e) {
      findings.add(Finding.invalid(String.valueOf(e.getMessage())));
    }
    History recorded = History.read(history);
    progress.accept(
        recorded.operations().size()
            + " operations, of which "
            + recorded.operations().stream().filter(operation -> operation.isOk()).count()
            + " succeeded");
    findings.addAll(Checkers.check(recorded));
    findings.addAll(Run.tooLittleTraffic(WORKLOADS, duration, recorded, 0));
    return findings;
  }

  private List<Finding> harm(Recorder recorder, Duration duration)
      throws IOException, InterruptedException {
    List<Cairn> clients =
        List.of(
            units.connect(0, Duration.ofSeconds(2)),
            units.connect(1, Duration.ofSeconds(3)),
            units.connect(0, Duration.ofSeconds(10)),
            units.connect(1, Duration.ofSeconds(30)));
    CompletableFuture<Void> switching =
        CompletableFuture.runAsync(this::keepSwitching, work -> new Thread(work).start());
    try (Traffic traffic = new Traffic(clients, List.of(), List.of(), WORKLOADS, recorder, seed)) {
      List<Nemesis> nemeses =
          IntStream.range(0, 2)
              .mapToObj(unit ->
                  new Nemesis(
                      units.bed(unit),
                      FAULTS,
                      2 * seed + unit,
                      duration,
                      recorder::nowMicros,
                      traffic::isServed))
              .toList();
      Random random = new Random(seed);
      for (int round = 0;
          MICROSECONDS.toMillis(recorder.nowMicros()) < duration.toMillis();
          round++) {
        Rule onLink =
            LINK_FAULTS.get(random.nextInt(LINK_FAULTS.size())).apply(Frame::isBetweenUnits);
        units.bed(round % 2).relay().impose(onLink);
        Episode episode = nemeses.get(round % 2).round();
        progress.accept(
            "unit %d: %s, link %s: back after %d ms"
                .formatted(
                    round % 2, episode, Text.word(onLink.action()), episode.recoveryMillis()));
        units.await("every client was served", traffic::isServed);
      }
      stopped = true;
      switching.join();
      progress.accept("planned switches that ended well: " + switches);
      boolean finished = traffic.finish(clients.get(3));
      units.awaitEqual();
      return finished && switches.get() > 0
          ? List.of()
          : List.of(Finding.undecided("the final reads were not answered, or no switch succeeded"));
    } finally {
      stopped = true;
      clients.forEach(Cairn::close);
    }
  }

  /** A switch that meets a fault is left wherever it has got to, as if its program had crashed. */
  private void keepSwitching() {
    for (Random random = new Random(~seed);
        !stopped;
        LockSupport.parkNanos(MILLISECONDS.toNanos(500))) {
      int first = random.nextInt(Slots.COUNT / 2);
      try (Cairn cairn =
          Cairn.builder()
              .timeout(Duration.ofMillis(random.nextInt(300, 3_000)))
              .connect(units.bed(random.nextInt(2)).cluster().addresses())) {
        NamespaceAdmin namespace = cairn.admin().namespace(NamespaceInfo.DEFAULT);
        Linkage link = requireNonNull(namespace.info().link());
        SlotRange slots = new SlotRange(first, first + random.nextInt(Slots.COUNT / 2));
        namespace.units().bringHome(slots);
        switches.addAndGet(
            link.homeSlots(link.self()).stream().anyMatch(own -> own.covers(slots)) ? 0 : 1);
      } catch (CairnException cutShort) {
        // The units must finish it by themselves, or never have begun.
      }
    }
  }
}
