package dev.cairn.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.net.Fault;
import org.junit.jupiter.api.Test;

class PatienceTest {
  private final Patience patience = new Patience();

  @Test
  void onlyAttemptsThatWereSentAndRanOutOfTimeLengthenTheNext() {
    failThrice(Fault.UNAVAILABLE, 1_000);
    failThrice(Fault.UNKNOWN, 999);
    assertThat(patience.millis()).isEqualTo(1_000);

    failThrice(Fault.UNKNOWN, 1_000);
    assertThat(patience.millis()).isEqualTo(2_000);

    patience.onAnswer();
    assertThat(patience.millis()).isEqualTo(1_000);
  }

  private void failThrice(Fault fault, long waitedMillis) {
    for (int i = 0; i < 3; i++) {
      patience.onFailure(fault, waitedMillis);
    }
  }
}
