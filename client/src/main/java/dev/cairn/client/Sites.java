package dev.cairn.client;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.thread.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The units that a client was given, which share one I/O thread. The first is its own. It can start
 * with any one of them, and connects to the others once they answer. Thread-safe.
 */
final class Sites implements AutoCloseable {
  private static final long RETRY_MILLIS = 1_000;

  private final Network network;
  private final AtomicReferenceArray<@Nullable Site> sites;
  private volatile CairnException ownFailure =
      new CairnException(
          CairnException.Reason.UNAVAILABLE, "the client's own unit has yet to answer");
  private volatile boolean closed;

  /** Blocks until the first unit has answered, or if it does not, another. */
  Sites(List<List<Address>> units, Dialer dialer, Supplier<Copies> copies) {
    this.network = new Network("cairn-client", 1, dialer.tls());
    this.sites = new AtomicReferenceArray<>(units.size());
    List<CompletableFuture<Boolean>> tried = new ArrayList<>();
    for (int i = 0; i < units.size(); i++) {
      int index = i;
      CompletableFuture<Boolean> first = new CompletableFuture<>();
      Supplier<Site> connect =
          () -> Site.of(Cluster.connect(network, null, units.get(index), dialer), copies.get());
      tried.add(first);
      if (units.size() == 1) {
        first.complete(attempt(index, connect));
      } else {
        Threads.named("cairn-connect")
            .newThread(() -> {
              while (!closed && !attempt(index, connect)) {
                first.complete(false);
                Cluster.pause(RETRY_MILLIS);
              }
              first.complete(true);
            })
            .start();
      }
    }
    if (tried.stream().noneMatch(CompletableFuture::join)) {
      close();
      throw ownFailure;
    }
  }

  boolean areSeveral() {
    return sites.length() > 1;
  }

  boolean areAllConnected() {
    return connected().size() == sites.length();
  }

  /** In the order given. */
  List<Site> connected() {
    return IntStream.range(0, sites.length())
        .mapToObj(sites::get)
        .filter(Objects::nonNull)
        .toList();
  }

  Site own() {
    Site own = sites.get(0);
    if (own == null) {
      throw new CairnException(ownFailure.reason(), String.valueOf(ownFailure.getMessage()));
    }
    return own;
  }

  @Override
  public void close() {
    closed = true;
    connected().forEach(Site::close);
    network.close();
  }

  private boolean attempt(int index, Supplier<Site> connect) {
    try {
      sites.set(index, connect.get());
      return true;
    } catch (CairnException e) {
      ownFailure = index == 0 ? e : ownFailure;
    } catch (RejectedExecutionException closedMeanwhile) {
      // Nobody waits for it any more.
    }
    return false;
  }
}
