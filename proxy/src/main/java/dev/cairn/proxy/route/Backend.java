package dev.cairn.proxy.route;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.client.Admin;
import dev.cairn.client.CairnException;
import dev.cairn.client.Gateway;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** One event loop's client of the cluster. Owned by that loop. */
public final class Backend {
  /** The numbered databases. */
  public static final int DATABASES = 16;

  public final Waits waits;

  private final Map<Integer, Database> databases = new HashMap<>();
  private final Map<Integer, Database> localCopies = new HashMap<>();
  private final Gateway gateway;
  private final EventLoop loop;
  private final Executor background;

  public Backend(Gateway gateway, EventLoop loop, Executor background) {
    this.gateway = gateway;
    this.loop = loop;
    this.background = background;
    this.waits = new Waits(gateway, loop);
  }

  public static String nameOf(long number) {
    if (number < 0 || number >= DATABASES) {
      throw Mistake.of("DB index is out of range");
    }
    return number == 0 ? NamespaceInfo.DEFAULT : "db" + number;
  }

  public ClusterMap map() {
    return gateway.map();
  }

  public Database defaultDatabase() {
    return open(NamespaceInfo.DEFAULT, NamespaceInfo.DEFAULT_ID);
  }

  /** By its number, in which case it may be made if need be, or by its name. */
  public CompletableFuture<Database> find(byte[] numberOrName, boolean mayCreate) {
    OptionalLong number = Numerals.integer(numberOrName);
    String name = number.isPresent() ? nameOf(number.getAsLong()) : Arguments.shown(numberOrName);
    Optional<Database> known =
        map()
            .namespace(name)
            .map(info -> open(name, info.id()))
            .filter(database -> !database.dropped);
    return known.isPresent()
        ? completedFuture(known.get())
        : administer(
                admin -> {
                  if (number.isPresent() && mayCreate) {
                    admin.createNamespace(name);
                  }
                  return admin.namespace(name).info().id();
                })
            .thenApply(id -> open(name, id));
  }

  /** The same database, with reads of this unit's own copy or with those of the home alone. */
  public Database withReads(Database database, boolean local) {
    return local
        ? localCopies.computeIfAbsent(
            database.id,
            id -> new Database(database.name, id, true, () -> gateway.openLocalCopy(id)))
        : open(database.name, database.id);
  }

  /** Empties those of some namespaces that exist. */
  public CompletableFuture<?> clear(Set<String> names) {
    return administer(admin -> {
      boolean cleared = false;
      for (NamespaceAdmin namespace : admin.allNamespaces()) {
        try {
          if (names.contains(namespace.info().name())) {
            namespace.clear();
            cleared = true;
          }
        } catch (CairnException e) {
          throw cleared
              ? new Mistake("UNKNOWN only some databases were flushed (" + e.getMessage() + ")")
              : e;
        }
      }
      return cleared;
    });
  }

  private Database open(String name, int id) {
    return databases.computeIfAbsent(
        id, _ -> new Database(name, id, false, () -> gateway.open(id)));
  }

  private <T> CompletableFuture<T> administer(Function<Admin, T> call) {
    return CompletableFuture.supplyAsync(() -> call.apply(gateway.admin()), background)
        .whenCompleteAsync((_, _) -> {}, loop);
  }
}
