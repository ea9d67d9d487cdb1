package dev.cairn.benchmarks.ycsb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import site.ycsb.ByteIterator;
import site.ycsb.DBException;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;

class CairnBindingTest {
  private static final String TABLE = "usertable";

  private static LocalCluster cluster;
  private static CairnBinding db;

  @BeforeAll
  static void start(@TempDir Path directory) throws DBException {
    cluster = LocalCluster.in(directory).nodes(1).jvmOptions("-XX:TieredStopAtLevel=1").build();
    cluster.startAll();
    cluster.awaitHealthy();
    db = connect();
  }

  @AfterAll
  static void stop() {
    try (LocalCluster running = cluster) {
      db.cleanup();
    }
  }

  @Test
  void anUpdateKeepsTheOtherFields() {
    db.insert(TABLE, "kept", fields(Map.of("a", "1", "b", "2")));

    assertThat(db.update(TABLE, "kept", fields(Map.of("b", "3")))).isEqualTo(Status.OK);

    assertThat(read("kept", null)).isEqualTo(Map.of("a", "1", "b", "3"));
    assertThat(read("kept", Set.of("a"))).isEqualTo(Map.of("a", "1"));
  }

  @Test
  void whatIsMissingIsNotFound() {
    db.insert(TABLE, "gone", fields(Map.of("a", "1")));
    assertThat(db.read(TABLE, "gone", Set.of("b"), new HashMap<>())).isEqualTo(Status.NOT_FOUND);

    assertThat(db.delete(TABLE, "gone")).isEqualTo(Status.OK);

    assertThat(db.read(TABLE, "gone", null, new HashMap<>())).isEqualTo(Status.NOT_FOUND);
    assertThat(db.update(TABLE, "gone", fields(Map.of("a", "2")))).isEqualTo(Status.NOT_FOUND);
    assertThat(db.delete(TABLE, "gone")).isEqualTo(Status.NOT_FOUND);
  }

  @Test
  void concurrentUpdatesOfOneRecordAreAllKept() throws Exception {
    db.insert(TABLE, "shared", fields(Map.of("first", "")));
    CairnBinding other = connect();
    FutureTask<Void> rival = new FutureTask<>(() -> addFields(other, "x"), null);
    new Thread(rival).start();

    addFields(db, "y");
    rival.get();
    other.cleanup();

    assertThat(read("shared", null)).hasSize(101);
  }

  @Test
  void theCoreWorkloadsPassWithEveryValueChecked(@TempDir Path directory) {
    var out = new ByteArrayOutputStream();
    var terminal = new Terminal(InputStream.nullInputStream(), out, out, Map.of(), false, false);

    int exit =
        new CommandLine(new Ycsb(terminal))
            .execute(
                "--cluster=" + cluster.addresses(),
                "--dir=" + directory,
                "--records=50",
                "--operations=100",
                "--threads=2");
    terminal.flush();

    assertThat(exit).isZero();
    assertThat(out.toString(UTF_8)).hasLineCount(7).containsPattern("(?m)^C .* 100$");
    assertThat(directory).isEmptyDirectory();
  }

  private static CairnBinding connect() throws DBException {
    CairnBinding binding = new CairnBinding();
    binding.getProperties().setProperty(CairnBinding.CLUSTER, cluster.addresses());
    binding.init();
    return binding;
  }

  private static void addFields(CairnBinding binding, String prefix) {
    for (int i = 0; i < 50; i++) {
      binding.update(TABLE, "shared", fields(Map.of(prefix + i, "added")));
    }
  }

  private static Map<String, ByteIterator> fields(Map<String, String> values) {
    return StringByteIterator.getByteIteratorMap(values);
  }

  private static Map<String, String> read(String key, Set<String> fields) {
    Map<String, ByteIterator> result = new HashMap<>();
    assertThat(db.read(TABLE, key, fields, result)).isEqualTo(Status.OK);
    return StringByteIterator.getStringMap(result);
  }
}
