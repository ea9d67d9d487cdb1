package dev.cairn.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.demo.Jvm;
import dev.cairn.cli.demo.Ports;
import dev.cairn.cli.redis.Resp;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProxyFailoverTest extends ClusterTest {
  private static final int ROUNDS = 1_500;

  /** One proxy is in a follower's node, and the other is a process of its own. */
  @Test
  void aFailoverIsOnlyADelayAndKeepsEveryConnectionsOrder() throws IOException {
    start(3, "--shards", "1", "--set", "balance=off");
    int leader = leader();
    Address alone = new Address("127.0.0.1", Ports.free(1).get(0));
    Process proxy =
        Jvm.cairn(
                Jvm.CLASS_PATH,
                List.of(QUICK_JVM),
                List.of("proxy", "--cluster", cluster.addresses(), "--resp", alone.toString()))
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("proxy.log").toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(() -> new Resp(alone).close());
      try (Resp blocked = new Resp(alone);
          Resp standalone = new Resp(alone);
          Resp inNode = new Resp(cluster.resp((leader + 1) % 3))) {
        blocked.send("PING").send("BLPOP jobs 0").read();
        Map<String, Resp> clients = Map.of("a", standalone, "b", inNode);
        clients.forEach((key, client) -> push(client, key, 0, ROUNDS / 2));
        clients.values().forEach(client -> assertThat(client.read()).hasToString(":1"));

        cluster.kill(leader);
        clients.forEach((key, client) -> push(client, key, ROUNDS / 2, ROUNDS));

        for (Resp client : clients.values()) {
          for (int i = 0; i < ROUNDS; i++) {
            if (i > 0) {
              assertThat(client.read()).hasToString(":" + (i + 1));
            }
            if (i % 10 == 0) {
              assertThat(client.read()).hasToString("$" + i);
            }
          }
        }
        inNode.call("RPUSH jobs late");
        assertThat(blocked.read()).hasToString("*[$jobs, $late]");
      }
    } finally {
      proxy.destroyForcibly().onExit().join();
    }
  }

  private static void push(Resp client, String key, int from, int to) {
    for (int i = from; i < to; i++) {
      client.send("RPUSH " + key + " " + i);
      if (i % 10 == 0) {
        client.send("LINDEX " + key + " -1");
      }
    }
    client.flush();
  }
}
