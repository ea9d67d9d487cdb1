package dev.cairn.store.link;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.cairn.client.Gateway;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.unit.Unit;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This node's connections to units, which are made when first needed. Thread-safe. */
final class Remotes implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private record Place(String clusterId, List<Address> addresses) {
    static Place of(Unit unit) {
      return new Place(unit.clusterId(), unit.addresses());
    }
  }

  private record Remote(Network network, CompletableFuture<Gateway> gateway) {}

  private final Map<Place, Remote> remotes = new HashMap<>();
  private final String clusterId;
  private final Executor workers;
  private final @Nullable Tls tls;

  Remotes(String clusterId, Executor workers, @Nullable Tls tls) {
    this.tls = tls;
    this.clusterId = clusterId;
    this.workers = workers;
  }

  /** Tries again if the last attempt has failed. */
  synchronized CompletableFuture<Gateway> of(Unit unit) {
    Remote remote = remotes.get(Place.of(unit));
    if (remote == null || remote.gateway.isCompletedExceptionally()) {
      Network network = remote == null ? new Network("unit", 1, tls) : remote.network;
      remote =
          new Remote(
              network,
              CompletableFuture.supplyAsync(
                  () -> Gateway.forUnit(network, unit, clusterId, TIMEOUT), workers));
      remotes.put(Place.of(unit), remote);
    }
    return remote.gateway;
  }

  synchronized void keepOnly(Stream<Unit> units) {
    Set<Place> kept = units.map(Place::of).collect(toSet());
    for (Place place : List.copyOf(remotes.keySet())) {
      if (!kept.contains(place)) {
        requireNonNull(remotes.remove(place)).network.close();
      }
    }
  }

  @Override
  public void close() {
    keepOnly(Stream.empty());
  }
}
