package dev.cairn.cli.demo;

import dev.cairn.cli.console.HttpPort;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on loopback. */
public final class Ports {
  static final String HOST = "127.0.0.1";

  private static final int FIRST = 10_000;

  /** Outgoing connections take ports from here up, and might take one while its node is down. */
  private static final int FIRST_EPHEMERAL = 32_768;

  /**
   * Test JVMs that run side by side each keep to a lane, or one might take the other's idle port.
   */
  private static final int LANES = 4;

  private static final int LANE = Integer.getInteger("cairn.portLane", 0) % LANES;

  private Ports() {}

  /**
   * Distinct ports that nothing listens on now. None is where a node on another would have its HTTP
   * port.
   */
  public static List<Integer> free(int count) {
    return ThreadLocalRandom.current()
        .ints(FIRST_EPHEMERAL - FIRST, FIRST, FIRST_EPHEMERAL - HttpPort.OFFSET)
        .map(port -> port - port % LANES + LANE)
        .filter(port -> port / HttpPort.OFFSET % 2 == 0)
        .distinct()
        .filter(port -> isFree(port) && isFree(port + HttpPort.OFFSET))
        .limit(count)
        .boxed()
        .toList();
  }

  static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new Address(HOST, port).resolve());
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
