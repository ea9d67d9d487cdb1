package dev.cairn.benchmarks.rheakv;

import com.alipay.sofa.jraft.CliService;
import com.alipay.sofa.jraft.JRaftUtils;
import com.alipay.sofa.jraft.RaftServiceFactory;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.error.JRaftException;
import com.alipay.sofa.jraft.option.CliOptions;
import dev.cairn.benchmarks.trial.Peer;
import dev.cairn.benchmarks.trial.Trial;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.demo.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** RheaKV, the store that comes with JRaft. */
public final class RheaCluster extends Peer {
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UseParallelGC",
          "-Xms1g",
          "-Xmx1g",
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UseTransparentHugePages",
          // RocksDB unpacks its library at each start, and a killed node would leave it in /tmp.
          "-Djava.io.tmpdir=.",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED");

  private final List<String> addresses =
      Ports.free(NODES).stream().map(port -> "127.0.0.1:" + port).toList();
  private final RheaSetup setup = new RheaSetup(String.join(",", addresses));

  private RheaCluster(Path directory) {
    super(directory);
  }

  public static void main(String[] args) {
    Trial.run((directory, _) -> new RheaCluster(directory), args);
  }

  @Override
  protected List<String> command(int node) {
    return Program.java(JVM_OPTIONS, RheaNode.class, List.of(setup.members(), addresses.get(node)));
  }

  @Override
  protected OptionalInt findLeader() {
    Configuration members = JRaftUtils.getConfiguration(setup.members());
    CliService admin = RaftServiceFactory.createAndInitCliService(new CliOptions());
    try {
      PeerId leader = new PeerId();
      return admin.getAlivePeers(setup.group(), members).size() == NODES
              && admin.getLeader(setup.group(), members, leader).isOk()
          ? OptionalInt.of(addresses.indexOf(leader.getEndpoint().toString()))
          : OptionalInt.empty();
    } catch (IllegalStateException | JRaftException noLeaderYet) {
      return OptionalInt.empty();
    } finally {
      admin.shutdown();
    }
  }

  @Override
  public Store connect() {
    return new RheaStore(setup.openClient());
  }
}
