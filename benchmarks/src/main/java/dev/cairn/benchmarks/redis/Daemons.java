package dev.cairn.benchmarks.redis;

import com.google.common.collect.ObjectArrays;
import dev.cairn.cli.demo.Ports;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** The servers of other stores, on loopback, which end when this is closed. */
public final class Daemons implements AutoCloseable {
  private static final int TRIES = 300;

  private final List<Process> processes = new ArrayList<>();
  private final Path directory;

  public Daemons(Path directory) {
    this.directory = directory;
  }

  /** One Valkey that keeps nothing on disk. */
  public Address valkeyInMemory() throws IOException, InterruptedException {
    return start("valkey-server", "--save", "", "--appendonly", "no");
  }

  /** A Valkey and its two replicas, each of which syncs every write. */
  public Address valkeyWithReplicas() throws IOException, InterruptedException {
    String[] durable = {
      "--save",
      "",
      "--appendonly",
      "yes",
      "--appendfsync",
      "always",
      "--repl-diskless-sync-delay",
      "0"
    };
    Address primary = start("valkey-server", durable);
    for (int i = 0; i < 2; i++) {
      start(
          "valkey-server",
          ObjectArrays.concat(
              durable,
              new String[] {"--replicaof", primary.host(), "" + primary.port()},
              String.class));
    }
    awaitReady(primary, redis -> redis.info("replication").split("state=online", -1).length == 3);
    return primary;
  }

  /** One Kvrocks that syncs every write. */
  public Address kvrocks() throws IOException, InterruptedException {
    return start("kvrocks", "--rocksdb.write_options.sync", "yes");
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  public static Jedis connect(Address address) {
    return new Jedis(
        address.host(),
        address.port(),
        DefaultJedisClientConfig.builder().timeoutMillis(60_000).serverDefaultProtocol().build());
  }

  private Address start(String program, String... flags) throws IOException, InterruptedException {
    Address address = new Address("127.0.0.1", Ports.free(1).get(0));
    Path home = Files.createDirectories(directory.resolve(program + "-" + address.port()));
    ProcessBuilder server =
        new ProcessBuilder(
            program,
            "--bind",
            address.host(),
            "--port",
            "" + address.port(),
            "--dir",
            home.toString());
    server.command().addAll(List.of(flags));
    processes.add(
        server
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("output").toFile())
            .start());
    awaitReady(address, redis -> redis.ping() != null);
    return address;
  }

  private void awaitReady(Address address, Predicate<Jedis> ready)
      throws IOException, InterruptedException {
    for (int tries = 0; tries < TRIES; tries++) {
      try (Jedis redis = connect(address)) {
        if (ready.test(redis)) {
          return;
        }
      } catch (JedisException notYet) {
        // It is still starting.
      }
      Thread.sleep(100);
    }
    throw new IOException("the server at " + address + " is not ready; its log is in " + directory);
  }
}
