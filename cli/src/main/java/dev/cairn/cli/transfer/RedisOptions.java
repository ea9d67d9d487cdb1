package dev.cairn.cli.transfer;

import static java.util.Objects.requireNonNull;

import dev.cairn.cli.options.PasswordFile;
import dev.cairn.protocol.net.Address;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.SslOptions;

/** The Redis server that an import copies. */
final class RedisOptions {
  private static final int TIMEOUT_MILLIS = 10_000;

  @Option(
      names = "--from-redis",
      paramLabel = "HOST:PORT",
      description = "In place of a file, copy a database of this Redis server.")
  @Nullable String server;

  @Option(names = "--redis-db", paramLabel = "N", description = "Its number. Default: 0.")
  private int database;

  @Option(names = "--redis-user", paramLabel = "NAME", description = "Its user. Default: default.")
  private @Nullable String user;

  @Option(
      names = "--redis-password-file",
      paramLabel = "FILE",
      description = "Its password, on the first line.")
  private @Nullable Path passwordFile;

  @Option(names = "--redis-tls", description = "Reach it with TLS.")
  private boolean tls;

  Jedis connect() {
    Address address = Address.parse(requireNonNull(server));
    String password = passwordFile == null ? null : PasswordFile.read(passwordFile);
    return new Jedis(
        new HostAndPort(address.host(), address.port()),
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .database(database)
            .user(user)
            .password(password)
            .sslOptions(tls ? SslOptions.builder().build() : null)
            .timeoutMillis(TIMEOUT_MILLIS)
            .build());
  }
}
