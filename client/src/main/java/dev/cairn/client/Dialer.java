package dev.cairn.client;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Network;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How a client calls a cluster.
 *
 * @param hello its greeting, which names a cluster if only that one will do
 * @param timeout the deadline of each operation with all its retries
 */
record Dialer(Hello hello, Duration timeout) {
  Link link(Network network, Address address) {
    return new Link(network, address, hello);
  }

  Dialer to(String clusterId) {
    return new Dialer(hello.to(clusterId), timeout);
  }

  Dialer within(Duration shorter) {
    return new Dialer(hello, Collections.min(List.of(timeout, shorter)));
  }
}
