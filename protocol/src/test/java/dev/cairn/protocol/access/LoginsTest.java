package dev.cairn.protocol.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginsTest {
  @Test
  void aFloodOfGuessesCannotTellTheRightOneByItsQuickAnswer() {
    Logins logins = new Logins();
    Password stored = Password.of("the right one");
    assertThat(logins.check(stored, "the right one").join()).isTrue();
    assertThat(logins.check(stored, "the right one")).isCompletedWithValue(true);

    await()
        .until(
            () -> {
              IntStream.range(0, 100).forEach(i -> logins.check(stored, "guess " + i));
              return logins.check(stored, "the right one").isCompletedExceptionally();
            });
  }
}
