package dev.cairn.store.limit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.cairn.consensus.time.Clocks;
import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.store.command.ShardState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;

/**
 * Holds each namespace to this node's part of its rates, and knows its usage elsewhere.
 * Thread-safe.
 */
public final class Limiter {
  /**
   * With no word from the placement driver for so long, a node's part goes by the slots it leads.
   */
  private static final long FRESH_MILLIS = 3_000;

  private static final long MIN_WINDOW_MILLIS = 400;

  private record Buckets(Bucket ops, Bucket bytes) {}

  private final Map<Integer, Buckets> buckets = new HashMap<>();
  private final Clocks clocks;
  private final DoubleSupplier ledFraction;
  private Map<Integer, Allotment.Rates> rates = Map.of();
  private long allottedMillis;
  private Map<Integer, Allotment.Rates> demands = Map.of();
  private long measuredMillis;
  private volatile Map<Integer, Map<Integer, Long>> elsewhere = Map.of();

  public Limiter(Clocks clocks, DoubleSupplier ledFraction) {
    this.clocks = clocks;
    this.ledFraction = ledFraction;
    this.measuredMillis = clocks.monotonicMillis();
  }

  public synchronized void allot(Allotment allotment) {
    rates = allotment.rates();
    allottedMillis = clocks.monotonicMillis();
    elsewhere =
        allotment.elsewhere().stream()
            .collect(
                groupingBy(
                    Allotment.Elsewhere::shard,
                    toMap(Allotment.Elsewhere::generation, Allotment.Elsewhere::bytes)));
  }

  /** What the namespaces with a quota hold outside a shard, by id, as last heard. */
  public Map<Integer, Long> bytesElsewhere(ShardState shard) {
    Map<Integer, Long> byGeneration = elsewhere.getOrDefault(shard.info().id(), Map.of());
    return byGeneration.isEmpty()
        ? Map.of()
        : shard.tenants().byId().values().stream()
            .filter(tenant -> byGeneration.containsKey(tenant.generation()))
            .collect(
                toMap(
                    NamespaceInfo::id,
                    tenant -> requireNonNull(byGeneration.get(tenant.generation()))));
  }

  /** What this node could use of each limited namespace's rates. */
  public synchronized Map<Integer, Allotment.Rates> demands(Tenants tenants) {
    long millis = clocks.monotonicMillis() - measuredMillis;
    if (millis >= MIN_WINDOW_MILLIS) {
      measuredMillis += millis;
      buckets.keySet().retainAll(tenants.byId().keySet());
      demands = new HashMap<>();
      buckets.forEach((id, pair) -> {
        NamespaceInfo tenant = requireNonNull(tenants.byId().get(id));
        demands.put(
            id,
            new Allotment.Rates(
                pair.ops.demand(tenant.get(NamespaceSetting.MAX_OPS), (double) millis / 1e3),
                pair.bytes.demand(tenant.get(NamespaceSetting.MAX_BYTES), (double) millis / 1e3)));
      });
    }
    return demands;
  }

  /** Has {@code serve} answer as many of the first commands as the limits allow now. */
  public CompletableFuture<Reply> admit(
      NamespaceInfo tenant,
      List<? extends Command> commands,
      long timeMillis,
      IntFunction<CompletableFuture<Reply>> serve) {
    if (!tenant.isRateLimited()) {
      return serve.apply(commands.size());
    }
    int admitted = take(tenant, commands);
    return (admitted == 0
            ? CompletableFuture.<Reply>completedFuture(Reply.Served.of(List.of(), timeMillis))
            : serve.apply(admitted))
        .thenApply(reply ->
            settle(tenant, commands.subList(0, admitted), admitted < commands.size(), reply));
  }

  private synchronized int take(NamespaceInfo tenant, List<? extends Command> commands) {
    Buckets pair = filled(tenant);
    int admitted = 0;
    for (; admitted < commands.size() && pair.ops.isOpen() && pair.bytes.isOpen(); admitted++) {
      charge(pair, commands.get(admitted), 1);
    }
    return admitted;
  }

  /** Gives back what was not answered, and takes the bytes of what was. */
  private synchronized Reply settle(
      NamespaceInfo tenant, List<? extends Command> admitted, boolean heldBack, Reply reply) {
    Buckets pair = filled(tenant);
    List<Result> results = reply instanceof Reply.Served served ? served.results() : List.of();
    admitted.subList(results.size(), admitted.size()).forEach(command -> charge(pair, command, -1));
    results.forEach(result -> pair.bytes.take(result.sizeBytes()));
    return heldBack && reply instanceof Reply.Served served
        ? new Reply.Served(
            results,
            served.timeMillis(),
            Math.max(1, Math.max(pair.ops.millisUntilOpen(), pair.bytes.millisUntilOpen())),
            served.advice())
        : reply;
  }

  private static void charge(Buckets pair, Command command, int sign) {
    pair.ops.take((double) sign * (command instanceof Write write ? write.operations() : 1));
    pair.bytes.take((double) sign * command.carriedBytes());
  }

  private Buckets filled(NamespaceInfo tenant) {
    Allotment.Rates part =
        clocks.monotonicMillis() - allottedMillis < FRESH_MILLIS ? rates.get(tenant.id()) : null;
    if (part == null) {
      part = new Allotment.Rates(ledFraction.getAsDouble(), ledFraction.getAsDouble());
    }
    Buckets pair =
        buckets.computeIfAbsent(tenant.id(), _ -> new Buckets(new Bucket(), new Bucket()));
    pair.ops.fill(rate(tenant.get(NamespaceSetting.MAX_OPS), part.ops()), clocks.monotonicNanos());
    pair.bytes.fill(
        rate(tenant.get(NamespaceSetting.MAX_BYTES), part.bytes()), clocks.monotonicNanos());
    return pair;
  }

  private static double rate(long limit, double fraction) {
    return limit == 0 ? Double.POSITIVE_INFINITY : fraction * (double) limit;
  }
}
