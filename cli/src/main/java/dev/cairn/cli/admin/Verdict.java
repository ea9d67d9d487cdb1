package dev.cairn.cli.admin;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Verification;
import java.util.ArrayList;
import java.util.List;

/** What the replicas' digests come to. */
record Verdict(List<Verification> shards) {
  private static final int SHOWN_DIGITS = 16;

  Table table() {
    Table table = new Table("SHARD", "INDEX", "NODE", "KEYS", "DIGEST", "RESULT");
    for (Verification shard : shards) {
      String result = shard.agree() ? "same" : "DIFFERENT";
      shard
          .digests()
          .forEach((node, digest) -> {
            String digits = digest.sha256().substring(0, SHOWN_DIGITS);
            table.add(shard.shard(), shard.index(), node, digest.keys(), digits, result);
          });
      for (int node : shard.unanswered()) {
        table.add(shard.shard(), shard.index(), node, "", "", "no answer");
      }
    }
    return table;
  }

  Json json() {
    return new Json()
        .with("verified", differing().isEmpty() && silent().isEmpty())
        .with("shards", shards.stream().map(Verdict::json).toList());
  }

  private static Json json(Verification shard) {
    List<Json> replicas = new ArrayList<>();
    shard
        .digests()
        .forEach((node, digest) ->
            replicas.add(
                new Json()
                    .with("node", node)
                    .with("keys", digest.keys())
                    .with("sha256", digest.sha256())));
    return new Json()
        .with("id", shard.shard())
        .with("index", shard.index())
        .with("agree", shard.agree())
        .with("replicas", replicas)
        .with("unanswered", shard.unanswered());
  }

  /** Fails unless every replica answered, and the same as the others of its shard. */
  void requireAgreement() {
    if (!differing().isEmpty()) {
      throw new Failure(
          Exit.FAILED,
          "the replicas of shard "
              + Text.list(differing())
              + " differ; stop the node that is the odd one out, and keep its data directory");
    }
    if (!silent().isEmpty()) {
      throw new Failure(
          Exit.UNAVAILABLE,
          "node "
              + Text.list(silent())
              + " gave no digest; verify again once the cluster is healthy");
    }
  }

  private List<Integer> differing() {
    return shards.stream().filter(shard -> !shard.agree()).map(Verification::shard).toList();
  }

  private List<Integer> silent() {
    return shards.stream()
        .flatMap(shard -> shard.unanswered().stream())
        .distinct()
        .sorted()
        .toList();
  }
}
