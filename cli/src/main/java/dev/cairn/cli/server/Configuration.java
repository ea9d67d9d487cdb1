package dev.cairn.cli.server;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.cairn.cli.console.HttpPort;
import dev.cairn.cli.node.NodeSettings;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.SettingText;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.NodeInfo.Role;
import dev.cairn.protocol.net.Address;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks what the user has set, and fills in the defaults. */
final class Configuration {
  private static final long DEFAULT_CACHE_BYTES = 256L << 20;
  private static final long DEFAULT_LOG_BYTES = 32L << 20;

  /** Each replica costs several threads. */
  private static final int MAX_SHARDS = 256;

  private Configuration() {}

  static NodeSettings of(Settings settings) {
    Address listen =
        settings
            .get(Setting.LISTEN, Address::parse)
            .orElse(Address.parse(ClusterOptions.DEFAULT_ADDRESS));
    Address advertise = settings.get(Setting.ADVERTISE, Address::parse).orElse(listen);
    Optional<Address> resp = settings.get(Setting.RESP, Address::parse);
    Address http = settings.get(Setting.HTTP, Address::parse).orElseGet(() -> httpBeside(listen));
    Optional<Path> certs = settings.get(Setting.CERTS, Configuration::directory);
    if (needsLoopback(
        certs.isPresent(),
        settings.get(Setting.INSECURE, text -> isFirst(text, "true", "false")).orElse(false))) {
      requireLoopback(listen);
      requireLoopback(advertise);
      requireLoopback(http);
      resp.ifPresent(Configuration::requireLoopback);
    }
    requireOneHost(advertise);
    return new NodeSettings(
        settings
            .get(Setting.DATA_DIR, Configuration::directory)
            .orElseThrow(() -> new Failure(Exit.BAD_INPUT, "a node needs --data-dir DIR")),
        listen,
        advertise,
        http,
        resp,
        settings.get(Setting.JOIN, Address::parseList).orElse(List.of(advertise)),
        settings.get(Setting.ROLES, Configuration::roles).orElse(Set.of(Role.values())),
        settings.get(Setting.ZONE, String::strip).orElse(""),
        settings.get(Setting.CACHE_SIZE, Units::bytes).orElse(DEFAULT_CACHE_BYTES),
        settings.get(Setting.LOG_SIZE, Configuration::logBytes).orElse(DEFAULT_LOG_BYTES),
        settings.get(Setting.SHARDS, text -> upTo(MAX_SHARDS, text)).orElse(0),
        settings.get(Setting.SET, SettingText::parseAll).orElse(Map.of()),
        settings.get(Setting.READS, text -> isFirst(text, "lease", "quorum")).orElse(true),
        settings.get(Setting.SLOW_LOG, Units::duration).orElse(Duration.ofSeconds(1)),
        settings.get(Setting.MAX_LEVEL, text -> upTo(Level.LATEST, text)).orElse(Level.LATEST),
        certs);
  }

  /** Whether it has nothing but loopback to keep strangers out. */
  static boolean needsLoopback(boolean hasCerts, boolean insecure) {
    if (hasCerts && insecure) {
      throw new Failure(Exit.BAD_INPUT, "--certs and --insecure exclude each other");
    }
    return !hasCerts && !insecure;
  }

  private static Address httpBeside(Address listen) {
    if (listen.port() + HttpPort.OFFSET > 65_535) {
      throw new Failure(
          Exit.BAD_INPUT,
          "there is no port " + HttpPort.OFFSET + " above " + listen + "; name one with --http");
    }
    return new Address(listen.host(), listen.port() + HttpPort.OFFSET);
  }

  static void requireLoopback(Address address) {
    if (!address.isLoopback()) {
      throw new Failure(
          Exit.BAD_INPUT,
          address
              + " is not on loopback, and anyone who reaches it could read and change the data;"
              + " add --certs, or --insecure if the network is trusted");
    }
  }

  private static void requireOneHost(Address advertise) {
    InetAddress ip = advertise.resolve().getAddress();
    if (ip != null && ip.isAnyLocalAddress()) {
      throw new Failure(
          Exit.BAD_INPUT,
          "other machines cannot connect to " + advertise + "; name this one with --advertise");
    }
  }

  private static Path directory(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the name of the directory is empty");
    }
    return Path.of(text);
  }

  private static Set<Role> roles(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(role -> isFirst(role.strip(), "store", "pd") ? Role.STORE : Role.PD)
        .collect(toUnmodifiableSet());
  }

  private static long logBytes(String text) {
    long bytes = Units.bytes(text);
    if (bytes < 16 << 10 || bytes > 1 << 30) {
      throw new IllegalArgumentException(Text.quoted(text) + " is not between 16k and 1g");
    }
    return bytes;
  }

  private static int upTo(int max, String text) {
    int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (number < 1 || number > max) {
      throw new IllegalArgumentException(Text.quoted(text) + " is not a number from 1 to " + max);
    }
    return number;
  }

  private static boolean isFirst(String text, String first, String second) {
    if (!text.equalsIgnoreCase(first) && !text.equalsIgnoreCase(second)) {
      throw new IllegalArgumentException(
          Text.quoted(text) + " is neither " + first + " nor " + second);
    }
    return text.equalsIgnoreCase(first);
  }
}
