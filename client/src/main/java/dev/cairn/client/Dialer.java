package dev.cairn.client;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Tls;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a client calls a cluster.
 *
 * @param hello its greeting, which names a cluster if only that one will do
 * @param timeout the deadline of each operation with all its retries
 */
record Dialer(Hello hello, Duration timeout, @Nullable Tls tls) {
  Link link(Network network, Address address) {
    return new Link(network, address, hello);
  }

  Dialer to(String clusterId) {
    return new Dialer(hello.to(clusterId), timeout, tls);
  }

  Dialer within(Duration shorter) {
    return new Dialer(hello, Collections.min(List.of(timeout, shorter)), tls);
  }
}
