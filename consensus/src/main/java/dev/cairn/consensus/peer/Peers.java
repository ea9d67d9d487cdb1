package dev.cairn.consensus.peer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toMap;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The address of every node, and the connections to them. Thread-safe. */
public final class Peers implements Transport {
  private record Links(Address address, Map<Traffic, Link> byTraffic) {}

  private final Network network;
  private final String clusterId;
  private final int self;
  private final Map<Integer, Links> links = new ConcurrentHashMap<>();

  private final Set<Integer> forgotten = new HashSet<>();

  public Peers(Network network, String clusterId, int self) {
    this.network = network;
    this.clusterId = clusterId;
    this.self = self;
  }

  public int self() {
    return self;
  }

  public Map<Integer, Address> addresses() {
    Map<Integer, Address> addresses = new TreeMap<>();
    links.forEach((node, all) -> addresses.put(node, all.address));
    return addresses;
  }

  /** Notes where a node listens. A wrong address does no harm: the handshake names the node. */
  public synchronized void locate(int node, Address address) {
    Links old = links.get(node);
    if (!forgotten.contains(node) && (old == null || !old.address.equals(address))) {
      links.put(
          node,
          new Links(
              address,
              Stream.of(Traffic.values())
                  .collect(toMap(traffic -> traffic, _ -> link(address, node)))));
      if (old != null) {
        old.byTraffic.values().forEach(Link::close);
      }
    }
  }

  /** Calls a node no more. */
  public synchronized void forget(int node) {
    forgotten.add(node);
    Links old = links.remove(node);
    if (old != null) {
      old.byTraffic.values().forEach(Link::close);
    }
  }

  /** A link to the given node, or with 0 to whichever node of this cluster is at the address. */
  Link link(Address address, int node) {
    return new Link(network, address, Hello.fromNode(clusterId, node, self));
  }

  @Override
  public <Q, R> CompletableFuture<R> call(
      int node, Traffic traffic, Method<Q, R> method, Q request, long timeoutMillis) {
    Links all = links.get(node);
    return all == null
        ? failedFuture(
            new CallException(Fault.UNREACHABLE, "node " + node + " has no known address"))
        : requireNonNull(all.byTraffic.get(traffic)).call(method, request, timeoutMillis);
  }
}
