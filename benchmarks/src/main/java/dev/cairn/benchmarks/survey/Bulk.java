package dev.cairn.benchmarks.survey;

import com.google.common.math.Quantiles;
import dev.cairn.benchmarks.program.Spare;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.CairnStore;
import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Driver;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Times the jobs that go through all the data, as commands of the cairn program from start to exit.
 */
record Bulk(LocalCluster cluster, Path directory, Terminal terminal) {

  private static final int GETS = 9;

  static LocalCluster.Builder describe(LocalCluster.Builder cluster) {
    return cluster.nodes(4).founders(3);
  }

  Table time(Dataset dataset) throws IOException, InterruptedException {
    try (Store store = new CairnStore(Cairn.connect(cluster.addresses()))) {
      new Driver(store, dataset, terminal).load();
    }
    seconds("put greeting hello"); // The first run builds the program.
    double[] gets = new double[GETS];
    for (int i = 0; i < GETS; i++) {
      gets[i] = seconds("get greeting");
    }
    Table table = new Table("COMMAND", "SECONDS");
    add(table, "get", Quantiles.median().compute(gets));
    for (String job :
        List.of("scan --namespace bench", "export --namespace bench rows", "backup saved")) {
      add(table, job, seconds(job));
    }
    try (Cairn cairn = Cairn.connect(cluster.addresses())) {
      int spare = Spare.join(cluster, cairn);
      add(table, "shard move", seconds("shard move 1 --from 1 --to " + spare));
    }
    add(table, "import rows", seconds("import rows"));
    return table;
  }

  private static void add(Table table, String job, double seconds) {
    table.add(job, String.format(Locale.ROOT, "%.2f", seconds));
  }

  private double seconds(String arguments) throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(Program.root().resolve("cairn").toString());
    command.command().addAll(List.of(arguments.split(" ", -1)));
    command.environment().put(ClusterOptions.VARIABLE, cluster.addresses());
    long startNanos = System.nanoTime();
    if (command
            .directory(directory.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start()
            .waitFor()
        != 0) {
      throw new IOException("'cairn " + arguments + "' has failed");
    }
    return (double) (System.nanoTime() - startNanos) / 1e9;
  }
}
