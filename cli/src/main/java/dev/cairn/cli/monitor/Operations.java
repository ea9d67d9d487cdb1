package dev.cairn.cli.monitor;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.consensus.time.Timings;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.resp.Verb;
import io.protostuff.Tag;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Times the commands that a node serves, and logs the slow ones. Thread-safe. */
public final class Operations {
  private static final Logger SLOW = LoggerFactory.getLogger("dev.cairn.slow");

  /** Past so many pairs of namespace and command, further namespaces count together. */
  private static final int MAX_SERIES = 1_000;

  private static final int OTHER_NAMESPACES = 0;
  private static final long LOG_INTERVAL_NANOS = SECONDS.toNanos(1);

  /**
   * One kind of command in one namespace.
   *
   * @param kind the command's class, or its verb
   */
  record Series(int namespace, Object kind) {
    String command() {
      return kind instanceof Verb verb
          ? verb.label()
          : ((Class<?>) kind).getSimpleName().toLowerCase(Locale.ROOT);
    }
  }

  /** All that the node has served of one direction, in the buckets of {@link Timings}. */
  public record Totals(@Tag(1) long[] reads, @Tag(2) long[] writes) {
    public static final Method<Method.None, Totals> METHOD =
        Method.of(76, Method.None.class, Totals.class);
  }

  private final Map<Series, Timings> series = new ConcurrentHashMap<>();
  private final Map<Fault, LongAdder> failures = new ConcurrentHashMap<>();
  private final Timings reads = new Timings();
  private final Timings writes = new Timings();
  private final AtomicLong loggedNanos = new AtomicLong(System.nanoTime() - LOG_INTERVAL_NANOS);
  private final AtomicLong slow = new AtomicLong();
  private final Supplier<ClusterMap> map;
  private final long slowNanos;

  public Operations(Supplier<ClusterMap> map, Duration slowFrom) {
    this.map = map;
    this.slowNanos = NANOSECONDS.convert(slowFrom);
  }

  /** Starts to watch services that are there already. */
  public void watch(Services services) {
    services.wrap(
        Reads.METHOD,
        handler -> batch -> timed(batch.namespace(), batch.commands(), handler, batch));
    services.wrap(
        Writes.METHOD,
        handler -> batch -> timed(batch.namespace(), batch.commands(), handler, batch));

    services.register(
        Totals.METHOD, _ -> completedFuture(new Totals(reads.counts(), writes.counts())));
  }

  /** Those of the namespaces that there still are. */
  Map<Series, Timings> series() {
    series
        .keySet()
        .removeIf(each ->
            each.namespace != OTHER_NAMESPACES
                && !map.get().tenants().byId().containsKey(each.namespace));
    return series;
  }

  String nameOf(int namespace) {
    return Optional.ofNullable(map.get().tenants().byId().get(namespace))
        .map(NamespaceInfo::name)
        .orElse("(other)");
  }

  long failures(Fault fault) {
    return Optional.ofNullable(failures.get(fault)).map(LongAdder::sum).orElse(0L);
  }

  long slow() {
    return slow.get();
  }

  /**
   * Waits take as long as they are meant to, and a restore or a look at the usage is no operation
   * of an application's.
   */
  private <Q, R extends Reply> CompletableFuture<R> timed(
      int namespace,
      List<? extends Command> commands,
      Function<Q, CompletableFuture<R>> handler,
      Q request) {
    Command first = commands.get(0);
    if (first instanceof Write.Load
        || first instanceof Read.Usage
        || (first instanceof Read read && read.waits())) {
      return handler.apply(request);
    }
    long startNanos = System.nanoTime();
    try {
      return handler
          .apply(request)
          .whenComplete((reply, error) -> {
            if (error != null) {
              fail(error);
            } else if (reply instanceof Reply.Served served && !served.results().isEmpty()) {
              count(
                  namespace,
                  commands.subList(0, served.results().size()),
                  System.nanoTime() - startNanos);
            }
          });
    } catch (CallException e) {
      fail(e);
      throw e;
    }
  }

  private void fail(Throwable error) {
    failures.computeIfAbsent(CallException.from(error).fault(), _ -> new LongAdder()).increment();
  }

  /**
   * A batch is mostly of one kind, so each run of a kind is counted at once. A get that is shared
   * counts for all that it stands for.
   */
  private void count(int namespace, List<? extends Command> served, long nanos) {
    long all = 0;
    for (int at = 0; at < served.size(); ) {
      Object kind = kindOf(served.get(at));
      long run = 0;
      do {
        run += served.get(at) instanceof Read.Shared shared ? shared.reads() : 1;
      } while (++at < served.size() && kindOf(served.get(at)).equals(kind));
      timingsOf(new Series(namespace, kind)).add(nanos, run);
      all += run;
    }
    (served.get(0) instanceof Write ? writes : reads).add(nanos, all);
    if (nanos >= slowNanos) {
      logSlow(new Series(namespace, kindOf(served.get(0))), served, nanos);
    }
  }

  private Timings timingsOf(Series wanted) {
    Timings known = series.get(wanted);
    return known != null
        ? known
        : series.computeIfAbsent(
            series.size() < MAX_SERIES ? wanted : new Series(OTHER_NAMESPACES, wanted.kind),
            _ -> new Timings());
  }

  /** Keys may be secrets, so it gives the slot. */
  private void logSlow(Series first, List<? extends Command> served, long nanos) {
    slow.addAndGet(served.size());
    long last = loggedNanos.get();
    if (System.nanoTime() - last >= LOG_INTERVAL_NANOS
        && loggedNanos.compareAndSet(last, System.nanoTime())) {
      SLOW.warn(
          "{} ms for {} in slot {} of namespace {}, in a batch of {}",
          NANOSECONDS.toMillis(nanos),
          first.command(),
          served.get(0).slot(),
          nameOf(first.namespace),
          served.size());
    }
  }

  private static Object kindOf(Command command) {
    return switch (command) {
      case Read.Get _, Read.Shared _ -> Verb.GET;
      case Read.Query query -> query.statement().verb();
      case Write.Execute execute when execute.statements().size() == 1 ->
          execute.statements().getFirst().verb();
      case Write.Append _ -> Verb.APPEND;
      case Write.Expire _ -> Verb.EXPIRE;
      case Write.Touch _ -> Verb.GETEX;
      case Read.Scan _ -> Verb.SCAN;
      default -> command.getClass();
    };
  }
}
