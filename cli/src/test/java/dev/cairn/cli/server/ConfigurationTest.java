package dev.cairn.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.cli.node.NodeSettings;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.NodeInfo.Role;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings are only worked out here: nothing listens or connects. */
class ConfigurationTest {
  @TempDir Path directory;

  @Test
  void aDataDirectoryIsAllThatANodeNeeds() {
    Address self = Address.parse("127.0.0.1:7400");

    assertThat(configure(Map.of(Setting.DATA_DIR, "d"), Map.of("CAIRN_JAVA_OPTS", "-Xmx1g")))
        .isEqualTo(
            new NodeSettings(
                Path.of("d"),
                self,
                self,
                Address.parse("127.0.0.1:7500"),
                Optional.empty(),
                List.of(self),
                Set.of(Role.STORE, Role.PD),
                "",
                256 << 20,
                32 << 20,
                0,
                Map.of(),
                true,
                Duration.ofSeconds(1),
                Level.LATEST,
                Optional.empty()));
    assertThatThrownBy(() -> configure(Map.of(), Map.of())).hasMessageContaining("--data-dir");
  }

  @Test
  void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
    String file =
        file("\uFEFFdata-dir=d\r\nzone=file\r\nshards=1\r\ncache-size = 1g \r\nroles=pd\r\n");

    NodeSettings settings =
        configure(
            Map.of(Setting.ZONE, "flag"),
            Map.of("CAIRN_CONFIG", file, "CAIRN_ZONE", "variable", "CAIRN_SHARDS", "2"));

    assertThat(settings.zone()).isEqualTo("flag");
    assertThat(settings.shards()).isEqualTo(2);
    assertThat(settings.cacheBytes()).isEqualTo(1 << 30);
    assertThat(settings.roles()).containsExactly(Role.PD);
  }

  @Test
  void anUnknownSettingNamesTheNearest() throws IOException {
    String file = file("cachesize=1g");

    assertThatThrownBy(() -> configure(Map.of(Setting.CONFIG, file), Map.of()))
        .hasMessage("unknown setting 'cachesize' (the nearest is 'cache-size') in " + file);
    assertThatThrownBy(() -> configure(Map.of(), Map.of("CAIRN_DATADIR", "d")))
        .hasMessageContaining("the nearest is 'CAIRN_DATA_DIR'");
  }

  @ParameterizedTest
  @CsvSource({
    "CAIRN_CACHE_SIZE, 256, is not a size",
    "CAIRN_SHARDS, 0, is not a number from 1",
    "CAIRN_READS, fast, is neither lease nor quorum",
    "CAIRN_ROLES, proxy, is neither store nor pd",
    "CAIRN_INSECURE, yes, is neither true nor false",
    "CAIRN_JOIN, host, is not an address"
  })
  void aBadValueSaysWhereItCameFrom(String variable, String value, String reason) {
    assertThatThrownBy(() -> configure(Map.of(Setting.DATA_DIR, "d"), Map.of(variable, value)))
        .hasMessageStartingWith(variable + ": '" + value + "' " + reason);
  }

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0:7400, 127.0.0.1:7400",
    "[::]:7400, 127.0.0.1:7400",
    "127.0.0.1:7400, 192.0.2.1:7400"
  })
  void beyondLoopbackTakesInsecure(String listen, String advertise) {
    var flags = Map.of(Setting.DATA_DIR, "d", Setting.LISTEN, listen, Setting.ADVERTISE, advertise);

    assertThatThrownBy(() -> configure(flags, Map.of())).hasMessageContaining("--insecure");
    assertThatThrownBy(() -> configure(flags, Map.of("CAIRN_INSECURE", "false")))
        .hasMessageContaining("--insecure");
    assertThat(configure(flags, Map.of("CAIRN_INSECURE", "true")).join())
        .containsExactly(Address.parse(advertise));
  }

  @Test
  void theHttpPortBeyondLoopbackTakesCertificatesOrInsecureButNotBoth() {
    var flags = Map.of(Setting.DATA_DIR, "d", Setting.HTTP, "0.0.0.0:8080");

    assertThatThrownBy(() -> configure(flags, Map.of())).hasMessageContaining("--certs");
    assertThat(configure(flags, Map.of("CAIRN_CERTS", "c")).certs()).hasValue(Path.of("c"));
    assertThatThrownBy(() -> configure(flags, Map.of("CAIRN_CERTS", "c", "CAIRN_INSECURE", "true")))
        .hasMessageContaining("exclude each other");
  }

  @Test
  void theRedisPortBeyondLoopbackTakesInsecureToo() {
    var flags = Map.of(Setting.DATA_DIR, "d", Setting.RESP, "0.0.0.0:6379");

    assertThatThrownBy(() -> configure(flags, Map.of())).hasMessageContaining("--insecure");
    assertThat(configure(flags, Map.of("CAIRN_INSECURE", "true")).resp())
        .hasValue(Address.parse("0.0.0.0:6379"));
  }

  @Test
  void listeningEverywhereTakesAnAddressToAdvertise() {
    var flags = Map.of(Setting.LISTEN, "0.0.0.0:7400", Setting.INSECURE, "true");

    assertThatThrownBy(() -> configure(flags, Map.of())).hasMessageContaining("--advertise");
  }

  private String file(String text) throws IOException {
    return Files.writeString(directory.resolve("node.properties"), text).toString();
  }

  private static NodeSettings configure(Map<Setting, String> flags, Map<String, String> variables) {
    return Configuration.of(new Settings(flags, variables));
  }
}
