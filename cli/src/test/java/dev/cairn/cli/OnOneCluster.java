package dev.cairn.cli;

import dev.cairn.cli.demo.LocalCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests of commands that share one cluster, of a single node unless they need more. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class OnOneCluster {
  protected LocalCluster cluster;
  protected Shell shell;

  protected int nodes() {
    return 1;
  }

  @BeforeAll
  void startCluster(@TempDir Path directory) {
    cluster = TestNodes.start(directory, nodes());
    shell = new Shell(cluster.addresses());
  }

  @AfterAll
  void stopCluster() {
    cluster.close();
  }
}
