package dev.cairn.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Verification;
import dev.cairn.protocol.cluster.Digests.Digest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VerdictTest {
  @Test
  void aDifferenceOutweighsAMissingAnswer() {
    Digest one = new Digest("a".repeat(64), 5);
    Digest other = new Digest("b".repeat(64), 5);
    Verdict verdict =
        new Verdict(
            List.of(
                new Verification(1, 10, Map.of(1, one, 2, one), List.of(3)),
                new Verification(2, 10, Map.of(1, one, 2, other), List.of(3))));

    assertThat(verdict.json().toString()).contains("\"verified\":false", "\"agree\":false");
    assertThatThrownBy(verdict::requireAgreement)
        .hasMessageContaining("shard 2 differ")
        .isInstanceOfSatisfying(Failure.class, e -> assertThat(e.exit()).isEqualTo(Exit.FAILED));
  }
}
