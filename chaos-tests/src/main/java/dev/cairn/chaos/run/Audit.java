package dev.cairn.chaos.run;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.testbed.Overdue;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Admin;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Verification;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The checks that look at the cluster itself, once it has been healed for the last time. */
public final class Audit {
  private static final Pattern LEADING = Pattern.compile("Leading (group \\d+ in term \\d+)");

  private Audit() {}

  /** Waits until the cluster is as {@code wanted}, with every replica there, and compares them. */
  public static List<Finding> of(Testbed bed, Predicate<ClusterStatus> wanted) {
    List<Finding> findings = new ArrayList<>();
    try (Cairn hasty = bed.connect(Duration.ofSeconds(3))) {
      bed.await(
          "it had come to rest, and every replica had given its digest",
          status -> wanted.test(status) && compare(hasty.admin(), status, findings));
    } catch (Overdue | CairnException e) {
      findings.add(Finding.invalid(String.valueOf(e.getMessage())));
    }
    bed.crashes().forEach(crash -> findings.add(Finding.invalid(crash)));
    Map<String, Integer> leaders = new HashMap<>();
    for (int node = 0; node < bed.cluster().size(); node++) {
      if (!bed.wasRuined(node) && bed.log(node).contains(" is damaged")) {
        findings.add(Finding.invalid("node " + node + " found damage that nobody had done"));
      }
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

  /**
   * Says whether the comparison came to an end. A replica that is still starting, or that a
   * snapshot carried past the entry, has no digest.
   */
  private static boolean compare(Admin admin, ClusterStatus status, List<Finding> findings) {
    for (ClusterStatus.Shard shard : status.shards()) {
      Verification verification = admin.verify(shard.id());
      if (!verification.agree()) {
        return findings.add(
            Finding.invalid(
                "the replicas of shard " + shard.id() + " differ: " + verification.digests()));
      } else if (!verification.unanswered().isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
