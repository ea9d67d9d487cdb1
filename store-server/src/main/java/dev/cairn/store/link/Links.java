package dev.cairn.store.link;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.client.Gateway;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.protocol.unit.Unit;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.shard.Shard;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the legs that the shards led by this node need, and passes on to the placement driver what
 * other units know of each link. Owned by its timer's thread.
 */
public final class Links implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Links.class);
  private static final long ROUND_MILLIS = 25;
  private static final long GOSSIP_MILLIS = 500;
  private static final long RETRY_MILLIS = 100;
  private static final long WARN_AFTER_SECONDS = 30;

  /** How far some slots of a namespace are behind the unit with that cluster id. */
  public record Lag(String namespace, String source, long millis) {}

  private final ScheduledExecutorService timer = Threads.timer("links");
  private final ExecutorService workers = Threads.elastic("link");
  private final Map<Leg, Future<?>> running = new ConcurrentHashMap<>();
  private final Supplier<Collection<Shard>> shards;
  private final Supplier<ClusterMap> map;
  private final Services services;
  private final Remotes remotes;

  public Links(
      Supplier<Collection<Shard>> shards,
      Supplier<ClusterMap> map,
      Services services,
      @Nullable Tls tls) {
    this.shards = shards;
    this.map = map;
    this.services = services;
    this.remotes = new Remotes(map.get().clusterId(), workers, tls);
    timer.execute(this::supervise);
    var _ = timer.scheduleWithFixedDelay(this::gossip, GOSSIP_MILLIS, GOSSIP_MILLIS, MILLISECONDS);
  }

  /** From any thread. */
  public List<Lag> lags() {
    return running.keySet().stream()
        .map(leg ->
            new Lag(
                leg.tenant.name(), leg.link.unit(leg.source.unit()).clusterId(), leg.lagMillis()))
        .toList();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    workers.shutdownNow();
    remotes.close();
  }

  private void supervise() {
    List<Leg> wanted = new ArrayList<>();
    boolean linked = false;
    for (Shard shard : shards.get()) {
      ShardState state = shard.data().state();
      linked |= !state.custodies().isEmpty();
      for (int namespace : shard.leads() ? state.custodies().keySet() : Set.<Integer>of()) {
        NamespaceInfo tenant = requireNonNull(state.tenant(namespace));
        Leg.wanted(state, tenant)
            .forEach(run -> wanted.add(new Leg(shard, tenant, run.value(), run.slots(), remotes)));
      }
    }
    running
        .entrySet()
        .removeIf(leg ->
            leg.getValue().isDone()
                || (wanted.stream()
                        .noneMatch(other ->
                            areAlike(leg.getKey(), other)
                                && other.slots().covers(leg.getKey().slots()))
                    && leg.getValue().cancel(true)));
    wanted.forEach(this::startWhatIsMissing);
    var _ = timer.schedule(this::supervise, linked ? ROUND_MILLIS : RETRY_MILLIS, MILLISECONDS);
  }

  private void startWhatIsMissing(Leg whole) {
    Runs<Boolean> missing = Runs.all(true);
    running.keySet().stream()
        .filter(leg -> areAlike(leg, whole))
        .forEach(leg -> missing.set(leg.slots(), false));
    for (SlotRange slots : missing.where(whole.slots(), is -> is)) {
      Leg leg = new Leg(whole.shard, whole.tenant, whole.source, slots, remotes);
      running.put(leg, workers.submit(() -> work(leg)));
    }
  }

  private static boolean areAlike(Leg one, Leg other) {
    return one.shard.equals(other.shard)
        && one.link.journal() == other.link.journal()
        && one.source.equals(other.source)
        && one.tenant.generation() == other.tenant.generation()
        && one.link.units().equals(other.link.units())
        && one.link.homes().equals(other.link.homes());
  }

  private boolean work(Leg leg) throws InterruptedException {
    long failingNanos = System.nanoTime();
    boolean warned = false;
    while (true) {
      long answers = leg.answers();
      try {
        if (leg.tenant.cache()) {
          new Invalidating(leg).run();
        } else {
          new Following(leg).run();
        }
      } catch (RuntimeException e) {
        if (leg.answers() > answers + 1) {
          failingNanos = System.nanoTime();
          warned = false;
        } else if (NANOSECONDS.toSeconds(System.nanoTime() - failingNanos) >= WARN_AFTER_SECONDS) {
          if (!warned) {
            LOG.warn(
                "Slots {} of namespace {} cannot follow the unit at {}: {}",
                leg.slots(),
                leg.tenant.name(),
                leg.link.unit(leg.source.unit()).where(),
                e instanceof Leg.Setback ? e.getMessage() : e);
          }
          warned = true;
          leg.giveUpOnPrevious();
        }
      }
      Thread.sleep(RETRY_MILLIS);
    }
  }

  /**
   * So a switch or a takeover reaches every unit, whatever becomes of the program that began it.
   */
  private void gossip() {
    ClusterMap own = map.get();
    List<NamespaceInfo> linked = own.tenants().linked();
    remotes.keepOnly(
        linked.stream().flatMap(tenant -> requireNonNull(tenant.link()).units().values().stream()));
    for (NamespaceInfo tenant :
        shards.get().stream().anyMatch(Shard::leads) ? linked : List.<NamespaceInfo>of()) {
      Linkage link = requireNonNull(tenant.link());
      Unit listed = link.unit(link.self());
      Unit now = Unit.of(own, tenant.id(), listed.revision() + 1);
      Linkage merged =
          now.addresses().equals(listed.addresses()) ? link : link.with(link.self(), now);
      for (int other : link.others()) {
        Gateway gateway = remotes.of(link.unit(other)).exceptionally(_ -> null).getNow(null);
        NamespaceInfo theirs =
            gateway == null
                ? null
                : gateway.map().tenants().byId().get(link.unit(other).namespace());
        merged = merged.merge(theirs == null ? null : theirs.link());
      }
      if (!merged.equals(link)) {
        var _ = services.call(Namespaces.ALTER, new Namespaces.Merge(tenant.id(), merged));
      }
    }
  }
}
