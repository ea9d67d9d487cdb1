package dev.cairn.cli.console;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.cli.admin.HotCommand;
import dev.cairn.cli.admin.NamespaceText;
import dev.cairn.cli.admin.StatusCommand;
import dev.cairn.cli.monitor.Metrics;
import dev.cairn.cli.monitor.Operations;
import dev.cairn.cli.monitor.Vitals;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Text;
import dev.cairn.cli.unit.LinkText;
import dev.cairn.client.Admin;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.consensus.time.Timings;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Tls;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What a running node shows at each path. Thread-safe; pages block. */
final class Site implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final long TOTALS_MILLIS = 700;

  /** However many look, the cluster is asked at most this often. */
  private static final Duration FRESH = Duration.ofMillis(500);

  private record Made(Page page, long atNanos) {
    boolean isFresh() {
      return System.nanoTime() - atNanos < FRESH.toNanos();
    }
  }

  private static final Map<String, String> FILES =
      Map.of(
          "index.html",
          "text/html",
          "console.css",
          "text/css",
          "console.js",
          "text/javascript",
          "charts.js",
          "text/javascript",
          "dom.js",
          "text/javascript",
          "slots.js",
          "text/javascript",
          "icon.svg",
          "image/svg+xml");

  private final Map<String, Supplier<Json>> reports =
      Map.of(
          "/api/cluster", this::cluster,
          "/api/traffic", this::traffic,
          "/api/hot", () -> HotCommand.json(admin().hotKeys()),
          "/api/namespaces", () -> NamespaceText.of(admin()).json(),
          "/api/links", () -> LinkText.json(LinkText.ofAll(admin())));
  private final Map<String, Made> recent = new ConcurrentHashMap<>();
  private final Vitals node;
  private final Supplier<Metrics> newMetrics;
  private final Supplier<Cairn> connect;
  private @Nullable Metrics metrics;
  private @Nullable Cairn cairn;

  Site(Vitals node, Address self, @Nullable Path certs, @Nullable Tls tls) {
    this.node = node;
    this.newMetrics = () -> new Metrics(node, tls);
    this.connect =
        () ->
            (certs == null ? Cairn.builder() : Cairn.builder().certs(certs))
                .timeout(TIMEOUT)
                .connect(self.toString());
  }

  boolean isReady() {
    return node.isReady();
  }

  Page at(String path) throws IOException {
    String name = path.equals("/") ? "index.html" : path.replaceFirst("^/", "");
    if (path.equals("/metrics")) {
      return Page.ok(Metrics.CONTENT_TYPE, metrics().scrape());
    } else if (reports.containsKey(path)) {
      return recent.compute(
              path,
              (_, old) ->
                  old != null && old.isFresh() ? old : new Made(report(path), System.nanoTime()))
          .page;
    } else if (!FILES.containsKey(name)) {
      return Page.text(HttpResponseStatus.NOT_FOUND, "there is no such page");
    }
    try (InputStream file = requireNonNull(Site.class.getResourceAsStream(name))) {
      return Page.ok(FILES.get(name) + "; charset=utf-8", file.readAllBytes());
    }
  }

  @Override
  public synchronized void close() {
    if (cairn != null) {
      cairn.close();
    }
  }

  private Page report(String path) {
    try {
      return Page.ok(
          "application/json", Text.bytes(requireNonNull(reports.get(path)).get().toString()));
    } catch (CairnException e) {
      return Page.text(HttpResponseStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
    }
  }

  private Json cluster() {
    return StatusCommand.json(node.services().call(ClusterStatus.METHOD, Method.NONE).join())
        .with("self", node.peers().self());
  }

  /** What each node that answers has served since it started. */
  private Json traffic() {
    List<CompletableFuture<Optional<Json>>> asked =
        node.map().get().presentNodes().stream()
            .map(other ->
                node.peers()
                    .call(other.id(), Operations.Totals.METHOD, Method.NONE, TOTALS_MILLIS)
                    .handle((totals, _) ->
                        Optional.ofNullable(totals)
                            .map(given ->
                                new Json()
                                    .with("id", other.id())
                                    .with("millis", NANOSECONDS.toMillis(System.nanoTime()))
                                    .with("reads", list(given.reads()))
                                    .with("writes", list(given.writes())))))
            .toList();
    return new Json()
        .with("bounds", Timings.BOUNDS.subList(0, Timings.BOUNDS.size() - 1))
        .with("nodes", asked.stream().flatMap(answer -> answer.join().stream()).toList());
  }

  private static List<Long> list(long[] counts) {
    return LongStream.of(counts).boxed().toList();
  }

  /**
   * Made when first needed, as is the client, so that a node which nobody looks at pays for
   * neither.
   */
  private synchronized Metrics metrics() {
    metrics = metrics == null ? newMetrics.get() : metrics;
    return metrics;
  }

  private synchronized Admin admin() {
    cairn = cairn == null ? connect.get() : cairn;
    return cairn.admin();
  }
}
