package dev.cairn.chaos.unit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.network.Frame;
import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.testbed.Overdue;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Namespace;
import dev.cairn.client.UnitAdmin;
import dev.cairn.protocol.cluster.NamespaceInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Two testbeds whose shards are cut differently, and whose default namespaces can be linked. Owned
 * by one thread.
 */
public final class TwoUnits implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final List<Testbed> beds = new ArrayList<>();

  /** Starts two healthy clusters. */
  public TwoUnits(Path directory, int nodes, boolean spare, List<String> jvmOptions)
      throws IOException, InterruptedException {
    try {
      for (int unit = 0; unit < 2; unit++) {
        beds.add(
            new Testbed(
                directory.resolve("unit-" + unit),
                new Setup(nodes, spare, List.of("--shards", "" + (3 - unit)), false, null),
                jvmOptions));
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  public Testbed bed(int unit) {
    return beds.get(unit);
  }

  /** The default namespace as one unit alone serves it. */
  public Namespace<String, String> data(int unit) {
    return bed(unit).client().namespace(NamespaceInfo.DEFAULT);
  }

  public UnitAdmin admin(int unit) {
    return bed(unit).client().admin().namespace(NamespaceInfo.DEFAULT).units();
  }

  /** A client of both units. */
  public Cairn connect(int own, Duration timeout) {
    return Cairn.builder()
        .timeout(timeout)
        .connect(bed(own).cluster().addresses() + ";" + bed(1 - own).cluster().addresses());
  }

  public void link() {
    admin(0).link(bed(1).cluster().addresses());
    await("the copy was made", () -> admin(0).status().isSettled());
  }

  /** Does something to all that passes between the units, and to nothing else. */
  public void imposeOnLink(Function<Predicate<Frame>, Rule> rule) {
    beds.forEach(bed -> bed.relay().impose(rule.apply(Frame::isBetweenUnits)));
  }

  public void heal() {
    beds.forEach(Testbed::heal);
  }

  /** Waits until both agree on the homes, and hold exactly the same. */
  public void awaitEqual() {
    await(
        "the units' digests were equal",
        () -> admin(0).status().isSettled() && Set.copyOf(admin(0).digests().values()).size() == 1);
  }

  public void await(String what, BooleanSupplier reached) {
    String last = "";
    for (long startNanos = System.nanoTime();
        System.nanoTime() - startNanos < PATIENCE.toNanos();
        LockSupport.parkNanos(MILLISECONDS.toNanos(100))) {
      try {
        if (reached.getAsBoolean()) {
          return;
        }
      } catch (CairnException e) {
        last = ": " + e.getMessage();
      }
    }
    throw new Overdue("it took over " + PATIENCE.toSeconds() + " s until " + what + last);
  }

  @Override
  public void close() {
    beds.forEach(Testbed::close);
  }
}
