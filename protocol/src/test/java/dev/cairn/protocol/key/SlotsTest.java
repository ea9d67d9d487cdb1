package dev.cairn.protocol.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlotsTest {
  @Test
  void matchesTheSlotsThatRedisClusterGives() {
    assertThat(slot("123456789")).isEqualTo(0x31C3); // CRC16/XMODEM's check value.
    assertThat(slot("foo")).isEqualTo(12182);
    assertThat(slot("")).isZero();
  }

  @Test
  void hashesOnlyTheFirstTagThatIsNotEmpty() {
    assertThat(slot("{user1}.cart")).isEqualTo(slot("user1"));
    assertThat(slot("a{{b}}c")).isEqualTo(slot("{b"));
    assertThat(slot("a{b}{c}")).isEqualTo(slot("b"));
    assertThat(slot("a{}{c}")).isNotEqualTo(slot("c"));
    assertThat(slot("a{b")).isNotEqualTo(slot("b"));
  }

  private static int slot(String key) {
    return Slots.of(key.getBytes(UTF_8));
  }
}
