package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import dev.cairn.client.Verification;
import java.util.ArrayList;
import java.util.List;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "verify", description = "Check that each shard's replicas hold the same data.")
public final class VerifyCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  public VerifyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Verdict verdict = new Verdict(verifyShards());
    if (options.json()) {
      terminal.println(verdict.json());
    } else {
      verdict.table().print(terminal);
    }
    verdict.requireAgreement();
  }

  private List<Verification> verifyShards() {
    List<Verification> results = new ArrayList<>();
    try (Cairn cairn = options.connect()) {
      List<Integer> shards = cairn.admin().shards();
      try (ProgressBar bar = terminal.progress("Verifying shards", shards.size())) {
        for (int shard : shards) {
          results.add(cairn.admin().verify(shard));
          bar.step();
        }
      }
    }
    return results;
  }
}
