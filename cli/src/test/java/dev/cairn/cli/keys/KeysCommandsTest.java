package dev.cairn.cli.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.protocol.key.Limits;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysCommandsTest extends OnOneCluster {

  @Test
  void getPrintsTheValueAndNothingElse() {
    assertThat(shell.run("put", "grüße", "@你好 🌍").succeeds()).isEqualTo("OK\n");
    shell.run("put", "empty", "").succeeds();

    assertThat(shell.run("get", "grüße").succeeds()).isEqualTo("@你好 🌍");
    assertThat(shell.run("get", "empty").succeeds()).isEmpty();
  }

  @Test
  void theLargestValueOfAnyBytesComesBackExactly() {
    byte[] value = new byte[Limits.MAX_VALUE_BYTES];
    new Random(1).nextBytes(value);

    shell.pipe(value, "put", "large", "-").succeeds();

    assertThat(shell.run("get", "large").bytes()).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "batch put a 1 put b 2|2|must share a slot",
        "batch put a|2|incomplete",
        "batch pot a 1|2|the nearest is 'put'",
        "batch absent {c}1 take {c}2 1|4|'take {c}2 1' failed",
        "sub get nowhere x|3|has no sub-key 'x'",
        "sub del-range k|2|give --prefix",
        "watch|2|keeps no change feed",
        "watch --from nonsense|2|not the cursor",
        "lock k --ttl 1ms true|2|between 100 ms and a day",
        "lock k false|1|exit code 1",
        "namespace create c --engine mdb --changes 1h|2|keeps no change feed",
        "namespace create c --max-ops -1|2|cannot be negative",
        "namespace set default|2|name a setting",
        "namespace clear nowhere --yes|3|no namespace 'nowhere'",
        "namespace drop default --yes|2|only cleared"
      })
  void whatCannotBeDoneIsRefusedWithItsCause(String command, int exit, String cause) {
    shell.run(command.split(" ")).fails(exit, cause);
  }

  @Test
  void anOversizedKeyOrValueNamesItsLimit() {
    shell.run("put", "k".repeat(Limits.MAX_KEY_BYTES + 1), "v").fails(2, "key", "8 KiB");
    shell.pipe(new byte[Limits.MAX_VALUE_BYTES + 1], "put", "huge", "-").fails(2, "value", "8 MiB");
    shell.run("get", "huge").fails(3, "no key 'huge'");
  }

  @Test
  void aStoredValueCannotTakeOverTheScreen() {
    shell.run("put", "escape", "\033[2Jone\ntwo").succeeds();

    assertThat(shell.onScreen("get", "escape").succeeds()).isEqualTo("\\u001b[2Jone\ntwo\n");
    assertThat(shell.run("scan", "--prefix", "escape").succeeds())
        .isEqualTo("escape\t\\u001b[2Jone\\ntwo\n");
  }

  @Test
  void jsonAddsTheVersionAndExpiry() {
    String version = versionIn(shell.run("put", "json", "v", "--output", "json"));
    assertThat(shell.run("get", "json", "--output", "json").succeeds())
        .isEqualTo(
            "{\"key\":\"json\",\"value\":\"v\",\"version\":\"%s\",\"expiresAt\":null}\n", version);

    shell.run("put", "json", "v", "--ttl", "1h").succeeds();
    assertThat(shell.run("get", "json", "--output", "json").succeeds())
        .containsPattern("\"expiresAt\":\"\\d{4}-.*Z\"");
  }

  @Test
  void aConditionalPutWritesOnlyIfItsConditionHolds() {
    shell.run("put", "cas", "0", "--if-version", "1").fails(4, "'cas' is missing");
    String first = versionIn(shell.run("put", "cas", "1", "--if-absent", "--output", "json"));
    shell.run("put", "cas", "2", "--if-absent").fails(4, "exists at version " + first);
    shell.run("put", "cas", "3", "--if-version", first).succeeds();
    shell.run("put", "cas", "4", "--if-version", first).fails(4, "not written");
    shell.run("put", "cas", "5", "--if-version", first, "--if-absent").fails(2, "not both");

    assertThat(shell.run("get", "cas").succeeds()).isEqualTo("3");
  }

  @Test
  void delRemovesWhatExistsAndNamesWhatDoesNot() {
    shell.run("put", "d1", "v").succeeds();
    shell.run("put", "d2", "v").succeeds();

    assertThat(shell.run("del", "d1", "d1").succeeds()).isEqualTo("deleted 1 key\n");
    Run partly = shell.run("del", "d1", "d2", "--output", "json");

    partly.fails(3, "no key 'd1'");
    assertThat(partly.out()).isEqualTo("{\"deleted\":1,\"missing\":[\"d1\"]}\n");
    shell.run("get", "d2").fails(3, "no key 'd2'");
  }

  @Test
  void anExpiredKeyIsGone() {
    shell.run("expire", "brief", "1s").fails(3, "no key 'brief'");
    shell.run("put", "brief", "v").succeeds();
    shell.run("expire", "brief", "50ms").succeeds();
    shell.run("incr", "brief-count", "--ttl", "50ms").succeeds();

    await()
        .untilAsserted(
            () -> assertThat(shell.run("scan", "--prefix", "brief").succeeds()).isEmpty());
  }

  @Test
  void aCounterKeepsWithinItsBounds() {
    assertThat(shell.run("incr", "stock", "--initial", "2").succeeds()).isEqualTo("3\n");
    assertThat(shell.run("incr", "stock", "--by", "-3", "--min", "0").succeeds()).isEqualTo("0\n");

    shell.run("incr", "stock", "--by", "-1", "--min", "0").fails(4, "stays at 0", "minimum 0");
    shell.run("incr", "stock", "--by", "6", "--max", "5").fails(4, "6 is above the maximum 5");
    shell.run("incr", "stock", "--min", "2", "--max", "1").fails(2, "minimum 2 is above");
  }

  @Test
  void aCounterRefusesTextAndOverflow() {
    shell.run("put", "count", "many").succeeds();
    shell.run("incr", "count").fails(2, "not a 64-bit decimal number");

    shell.run("put", "count", Long.toString(Long.MAX_VALUE)).succeeds();
    shell.run("incr", "count").fails(4, "9223372036854775808 is above");
  }

  @Test
  void scanKeepsToItsNamespacePrefixAndLimit() {
    Shell fruit = shell.inNewNamespace("fruit");
    fruit.run("put", "pear", "1").succeeds();
    fruit.run("put", "plum", "2").succeeds();
    fruit.run("put", "fig", "3").succeeds();

    assertThat(fruit.run("scan").succeeds().lines()).hasSize(3);
    assertThat(fruit.run("scan", "--limit", "2").succeeds().lines()).hasSize(2);
    assertThat(fruit.run("scan", "--prefix", "p").succeeds().lines())
        .containsExactlyInAnyOrder("pear\t1", "plum\t2");
    shell.run("get", "pear").fails(3, "in namespace 'default'");
  }

  @Test
  void aMissingNamespaceSaysHowToCreateIt() {
    shell.run("get", "k", "--namespace", "none").fails(3, "'none'", "cairn namespace create");
  }

  private static String versionIn(Run run) {
    return run.succeeds().replaceFirst("(?s).*\"version\":\"(\\d+)\".*", "$1");
  }
}
