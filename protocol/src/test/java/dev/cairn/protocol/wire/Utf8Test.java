package dev.cairn.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Utf8Test {
  @Property(seed = "1")
  void bytesAreTextOnlyIfNoneIsLost(@ForAll @Size(max = 4) byte[] bytes) {
    assertThat(Utf8.asText(bytes))
        .isEqualTo(
            Optional.of(new String(bytes, UTF_8))
                .filter(text -> Arrays.equals(text.getBytes(UTF_8), bytes)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"e282", "c080", "eda080", "f4908080"})
  void cutOverlongAndImpossibleCharactersAreNotText(String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    assertThat(Utf8.asText(bytes)).isEmpty();
    assertThatThrownBy(() -> Utf8.decode(bytes)).isInstanceOf(MalformedException.class);
  }

  @Test
  void aReplacementCharacterIsText() {
    assertThat(Utf8.decode(Utf8.encode("a\uFFFD"))).isEqualTo("a\uFFFD");
  }
}
