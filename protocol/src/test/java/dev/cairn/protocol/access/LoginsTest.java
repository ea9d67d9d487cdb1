package dev.cairn.protocol.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.Test;

class LoginsTest {
  @Test
  void aFloodOfGuessesCannotTellTheRightOneByItsQuickAnswer() {
    Logins logins = new Logins();
    Password stored = Password.of("the right one");
    assertThat(logins.check(stored, "the right one").join()).isTrue();
    assertThat(logins.check(stored, "the right one")).isCompletedWithValue(true);

    await()
        .until(() -> {
          for (int i = 0; i < 100; i++) {
            var _ = logins.check(stored, "guess " + i);
          }
          return logins.check(stored, "the right one").isCompletedExceptionally();
        });
  }
}
