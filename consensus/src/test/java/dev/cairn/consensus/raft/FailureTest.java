package dev.cairn.consensus.raft;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class FailureTest {
  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void replicasThatFailToApplySaySoAndCanStillBeStopped(@TempDir Path directory)
      throws IOException {
    ScriptedGroup group = new ScriptedGroup(directory);
    var _ = group.replica(group.elect(1, 2, 3)).propose(new Register.Value(-1, null));
    await().until(() -> !group.fatal.isEmpty());

    assertThatThrownBy(group::close)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("poison");
  }
}
