package dev.cairn.client;

import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.unit.Spot;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A cluster's data in its stored form, as {@code cairn backup} reads it. Its calls block, and fail
 * with {@link CairnException}. Thread-safe.
 */
public final class Backup {
  private final Cluster cluster;
  private final ClusterMap map;

  Backup(Cluster cluster) {
    this.cluster = cluster;
    this.map = new UserAdmin(cluster).fullMap();
    cluster.freshRoutes();
  }

  /** {@return the namespaces, users and settings, as they were at its start} */
  public ClusterMap map() {
    return map;
  }

  /**
   * Has a shard's leader hold on to all that the shard has now. It lets go after a minute with no
   * reading.
   *
   * @param slot one of the shard's
   * @return the point in its log
   */
  public Backups.Point open(int slot) {
    return cluster.askAny(Backups.OPEN, new Backups.Open(slot, map.tenants().revision()), false);
  }

  /**
   * Reads one namespace at a point, each page while the one before is being taken.
   *
   * @param point from {@link #open}
   * @param namespace a durable one of {@link #map}
   * @param taker is given the pages that hold anything, in order
   */
  public void read(Backups.Point point, NamespaceInfo namespace, Consumer<Backups.Page> taker) {
    Function<Spot, CompletableFuture<Backups.Page>> ask =
        from ->
            call(
                point,
                Backups.NEXT,
                new Backups.Next(point.id(), namespace.id(), namespace.generation(), from));
    try {
      for (var next = ask.apply(Spot.startOf(point.slots().first())); next != null; ) {
        Backups.Page page = next.join();
        next = page.next().slot() > point.slots().last() ? null : ask.apply(page.next());
        if (page.parcel().length() > 0) {
          taker.accept(page);
        }
      }
    } catch (CompletionException e) {
      throw CairnException.after(CallException.from(e), false);
    }
  }

  /**
   * Lets a point go, if its node can still be reached.
   *
   * @param point from {@link #open}
   */
  public void close(Backups.Point point) {
    call(point, Backups.CLOSE, point).exceptionally(_ -> Method.NONE).join();
  }

  private <Q, R> CompletableFuture<R> call(Backups.Point point, Method<Q, R> method, Q request) {
    return cluster.call(point.node(), method, request, cluster.dialer().timeout().toMillis());
  }
}
