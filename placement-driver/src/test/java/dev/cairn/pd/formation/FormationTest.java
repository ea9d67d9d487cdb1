package dev.cairn.pd.formation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.pd.plan.Candidate;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.Init;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Server;
import dev.cairn.protocol.net.Services;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Empty nodes that find each other on loopback, and advertise names that are never dialled. */
class FormationTest {
  @TempDir Path root;
  @AutoClose private final Network network = new Network("formation", 1);
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final List<Address> join = new ArrayList<>();
  private final List<Formation> nodes = new ArrayList<>();

  @BeforeEach
  void choosePorts() throws IOException {
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket two = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Stream.of(one, two).forEach(free -> join.add(new Address("127.0.0.1", free.getLocalPort())));
    }
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void onLoopbackExactlyOneNodeFoundsOnceAllAreUp() throws IOException {
    start("127.0.0.1");
    assertThat(rosters()).isEmpty();
    start("127.0.0.1");

    assertThat(await().until(this::rosters, rosters -> !rosters.isEmpty()))
        .singleElement()
        .satisfies(roster -> assertThat(roster.map().nodes()).hasSize(2));
  }

  @Test
  void elsewhereNodesWaitUntilEachHasBeenToldToInit() throws IOException {
    start("192.0.2.1");
    start("192.0.2.2");
    for (Address address : join) {
      assertThat(rosters()).isEmpty();
      new Link(network, address, Hello.anonymous()).call(Init.METHOD, Method.NONE, 5_000).join();
    }
    assertThat(rosters()).hasSize(1);
  }

  /** What the nodes come up with, once they have had the time to hear of each other. */
  private List<Roster> rosters() {
    nodes.forEach(Formation::attempt);
    return nodes.stream().flatMap(node -> node.attempt().stream()).toList();
  }

  private void start(String advertisedHost) throws IOException {
    Address listen = join.get(nodes.size());
    DataDirectory directory = new DataDirectory(root.resolve("node" + nodes.size()));
    Candidate self =
        new Candidate(
            directory.identity().disk(),
            new Address(advertisedHost, listen.port()),
            "",
            Set.of(NodeInfo.Role.values()),
            2,
            0,
            Map.of(),
            0,
            Level.LATEST);
    Formation formation = new Formation(directory, self, join, network);
    Services services = new Services();
    formation.serve(services);
    opened.addAll(List.of(new Server(listen, services, network, network, 0), directory));
    nodes.add(formation);
  }
}
