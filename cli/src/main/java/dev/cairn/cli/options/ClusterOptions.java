package dev.cairn.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.client.Cairn;
import dev.cairn.client.Placement;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.net.Address;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that talks to a cluster. */
public class ClusterOptions extends CommonOptions {
  /** The variable that stands in for {@code --cluster}. */
  public static final String VARIABLE = "CAIRN_CLUSTER";

  /** All the variables that stand in for options, by option. */
  public static final Map<String, String> VARIABLES =
      Map.of(
          "--cluster",
          VARIABLE,
          "--certs",
          "CAIRN_CERTS",
          "--ca",
          "CAIRN_CA",
          "--user",
          "CAIRN_USER",
          "--password-file",
          "CAIRN_PASSWORD_FILE");

  public static final String DEFAULT_ADDRESS = "127.0.0.1:7400";

  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  enum Output {
    TABLE,
    JSON
  }

  @Option(
      names = "--cluster",
      paramLabel = "A,B,C",
      defaultValue = DEFAULT_ADDRESS,
      description =
          "Addresses of nodes; those of further units follow a ';'. Default: "
              + VARIABLE
              + ", or "
              + DEFAULT_ADDRESS
              + ".")
  private String cluster;

  @Option(names = "--output", paramLabel = "table|json", description = "Default: table.")
  private Output output = Output.TABLE;

  @Option(
      names = "--timeout",
      paramLabel = "D",
      description =
          "The deadline of each operation. Default: 10s, and 60s without progress for a wait.")
  private @Nullable Duration timeout;

  @Mixin private LoginOptions login;

  public LoginOptions login() {
    return login;
  }

  public Cairn connect() {
    return connect(cluster);
  }

  /** Connects to other nodes in the same way. */
  public Cairn connect(String addresses) {
    return login.builder().timeout(timeout()).connect(addresses);
  }

  public ClusterStatus status() {
    try (Cairn cairn = connect()) {
      return cairn.admin().status();
    }
  }

  public void steer(Consumer<Placement> directive) {
    try (Cairn cairn = connect()) {
      directive.accept(cairn.admin().placement());
    }
  }

  public boolean hasTimeout() {
    return timeout != null;
  }

  /** The addresses as given, separated by commas. */
  public String cluster() {
    return cluster;
  }

  /** Those of the first unit. */
  public List<Address> addresses() {
    return Address.parseList(cluster.split(";", 2)[0]);
  }

  public Duration timeout() {
    return timeoutOr(DEFAULT_TIMEOUT);
  }

  public Duration timeoutOr(Duration fallback) {
    return requireNonNullElse(timeout, fallback);
  }

  public boolean json() {
    return output == Output.JSON;
  }
}
