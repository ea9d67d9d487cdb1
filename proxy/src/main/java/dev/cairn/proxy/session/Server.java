package dev.cairn.proxy.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Glob;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.proxy.route.Backend;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** What a proxy says of itself, as one standalone Redis. Thread-safe. */
public final class Server {
  static final String VERSION = "7.2.0";

  /** The settings that clients ask about, with the values that best describe Cairn. */
  private static final Map<String, String> SETTINGS =
      new TreeMap<>(
          Map.of(
              "appendfsync",
              "always",
              "appendonly",
              "yes",
              "cluster-enabled",
              "no",
              "databases",
              "" + Backend.DATABASES,
              "maxmemory",
              "0",
              "maxmemory-policy",
              "noeviction",
              "notify-keyspace-events",
              "",
              "proto-max-bulk-len",
              "" + Limits.MAX_VALUE_BYTES,
              "save",
              "",
              "timeout",
              "0"));

  private final Map<Long, Caller> callers = new ConcurrentSkipListMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final long startNanos = System.nanoTime();
  private final int port;

  public Server(int port) {
    this.port = port;
  }

  Caller admit(String address, Login login) {
    Caller caller = new Caller(lastId.incrementAndGet(), address, this, login);
    callers.put(caller.id, caller);
    return caller;
  }

  void dismiss(Caller caller) {
    callers.remove(caller.id);
  }

  Collection<Caller> callers() {
    return callers.values();
  }

  static void config(Arguments in, RespWriter out) {
    if (!in.word().equals("GET")) {
      throw Catalog.unknownSubcommand(Local.CONFIG, in);
    } else if (!in.hasMore()) {
      throw Mistake.arity("config|get");
    }
    List<Glob> patterns =
        in.rest().stream()
            .map(pattern ->
                new Glob(Arguments.shown(pattern).toLowerCase(Locale.ROOT).getBytes(ISO_8859_1)))
            .toList();
    out.map(() ->
        SETTINGS.forEach((name, value) -> {
          if (patterns.stream().anyMatch(pattern -> pattern.matches(name.getBytes(ISO_8859_1)))) {
            out.text(name);
            out.text(value);
          }
        }));
  }

  void info(Arguments in, RespWriter out) {
    Runtime runtime = Runtime.getRuntime();
    Set<String> asked = in.rest().stream().map(Arguments::upper).collect(toSet());
    boolean all =
        asked.isEmpty() || !Collections.disjoint(asked, Set.of("ALL", "DEFAULT", "EVERYTHING"));
    out.report(
        Stream.of(
                List.of(
                    "Server",
                    "redis_version:" + VERSION,
                    "server_name:cairn",
                    "redis_mode:standalone",
                    "process_id:" + ProcessHandle.current().pid(),
                    "tcp_port:" + port,
                    "uptime_in_seconds:" + NANOSECONDS.toSeconds(System.nanoTime() - startNanos)),
                List.of("Clients", "connected_clients:" + callers.size()),
                List.of(
                    "Memory",
                    "used_memory:" + (runtime.totalMemory() - runtime.freeMemory()),
                    "maxmemory:0",
                    "maxmemory_policy:noeviction"),
                List.of("Persistence", "loading:0", "aof_enabled:1"),
                List.of("Stats", "total_connections_received:" + lastId.get()),
                List.of("Replication", "role:master", "connected_slaves:0"),
                List.of("Cluster", "cluster_enabled:0"),
                List.of("Keyspace"))
            .filter(section -> all || asked.contains(section.get(0).toUpperCase(Locale.ROOT)))
            .map(section -> "# " + String.join("\r\n", section) + "\r\n")
            .collect(joining("\r\n")));
  }

  static void time(RespWriter out) {
    Instant now = Instant.now();
    out.array(() -> {
      out.bulk(Numerals.text(now.getEpochSecond()));
      out.bulk(Numerals.text(now.getLong(ChronoField.MICRO_OF_SECOND)));
    });
  }
}
