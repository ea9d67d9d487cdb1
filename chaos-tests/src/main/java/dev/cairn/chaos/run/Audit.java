package dev.cairn.chaos.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** The checks that look at the cluster itself, once it has been healed for the last time. */
public final class Audit {
  private static final Pattern LEADING = Pattern.compile("Leading (group \\d+ in term \\d+)");

  private Audit() {}

  public static List<Finding> of(Testbed bed, boolean wiped) {
    List<Finding> findings = new ArrayList<>();
    try {
      bed.client().admin().shards().forEach(shard -> compare(bed, shard).ifPresent(findings::add));
      if (wiped && bed.client().admin().status().nodes().get(bed.ruined()).up()) {
        findings.add(Finding.invalid("the wiped node " + bed.ruined() + " came back as itself"));
      }
    } catch (CairnException e) {
      findings.add(Finding.invalid("the replicas cannot be compared: " + e.getMessage()));
    }
    bed.crashes().forEach(crash -> findings.add(Finding.invalid(crash)));

    Map<String, Integer> leaders = new HashMap<>();
    for (int node : bed.nodes()) {
      for (String term :
          LEADING.matcher(bed.log(node)).results().map(line -> line.group(1)).toList()) {
        Integer other = leaders.put(term, node);
        if (other != null && other != node) {
          findings.add(Finding.invalid("nodes " + other + " and " + node + " both led " + term));
        }
      }
    }
    return findings;
  }

  /** Every replica must agree, and only the ruined node's may be missing. */
  private static Optional<Finding> compare(Testbed bed, int shard) {
    Verification verification = verify(bed, shard);
    if (!verification.agree()) {
      return Optional.of(
          Finding.invalid("the replicas of shard " + shard + " differ: " + verification.digests()));
    }
    return isComplete(bed, verification)
        ? Optional.empty()
        : Optional.of(
            Finding.invalid(
                "shard "
                    + shard
                    + " has no digest from the nodes with ids "
                    + verification.unanswered()));
  }

  /** A replica that is still starting, or that a snapshot carried past the entry, has no digest. */
  private static Verification verify(Testbed bed, int shard) {
    long deadlineNanos = System.nanoTime() + SECONDS.toNanos(30);
    try (Cairn hasty = bed.connect(Duration.ofSeconds(3))) {
      while (true) {
        Verification verification = hasty.admin().verify(shard);
        if (!verification.agree()
            || isComplete(bed, verification)
            || System.nanoTime() - deadlineNanos > 0) {
          return verification;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(300));
      }
    }
  }

  private static boolean isComplete(Testbed bed, Verification verification) {
    return verification.unanswered().stream().allMatch(id -> id - 1 == bed.ruined());
  }
}
