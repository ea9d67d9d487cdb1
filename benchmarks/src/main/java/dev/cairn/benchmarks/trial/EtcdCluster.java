package dev.cairn.benchmarks.trial;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.cairn.cli.bench.Store;
import dev.cairn.cli.demo.Ports;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.maintenance.StatusResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** The {@code etcd} on the PATH. */
public final class EtcdCluster extends Peer {
  private final List<Integer> ports = Ports.free(2 * NODES);

  private EtcdCluster(Path directory) {
    super(directory);
  }

  public static void main(String[] args) {
    Trial.run((directory, _) -> new EtcdCluster(directory), args);
  }

  @Override
  protected List<String> command(int node) {
    String members =
        IntStream.range(0, NODES).mapToObj(i -> "n" + i + "=" + peerUrl(i)).collect(joining(","));
    return List.of(
        "etcd",
        "--name=n" + node,
        "--data-dir=data",
        "--listen-client-urls=" + clientUrl(node),
        "--advertise-client-urls=" + clientUrl(node),
        "--listen-peer-urls=" + peerUrl(node),
        "--initial-advertise-peer-urls=" + peerUrl(node),
        "--initial-cluster=" + members,
        // Spares a term when a killed node returns. The default from etcd 3.5 on.
        "--pre-vote",
        // It keeps every old value, and a long run must not end at the default quota.
        "--quota-backend-bytes=" + (8L << 30));
  }

  @Override
  protected OptionalInt findLeader() throws InterruptedException {
    OptionalInt leader = OptionalInt.empty();
    try (Client client = Client.builder().endpoints(clientUrl(0)).build()) {
      for (int node = 0; node < NODES; node++) {
        StatusResponse status =
            client.getMaintenanceClient().statusMember(clientUrl(node)).get(2, SECONDS);
        if (status.getLeader() == 0) {
          return OptionalInt.empty();
        }
        if (status.getLeader() == status.getHeader().getMemberId()) {
          leader = OptionalInt.of(node);
        }
      }
      return leader;
    } catch (ExecutionException | TimeoutException notServingYet) {
      return OptionalInt.empty();
    }
  }

  /** The leader comes first, since a follower would only forward to it. */
  @Override
  public Store connect() throws InterruptedException {
    int leader = awaitLeader();
    return new EtcdStore(
        IntStream.range(leader, leader + NODES).mapToObj(i -> clientUrl(i % NODES)).toList());
  }

  private String clientUrl(int node) {
    return "http://127.0.0.1:" + ports.get(node);
  }

  private String peerUrl(int node) {
    return "http://127.0.0.1:" + ports.get(NODES + node);
  }
}
