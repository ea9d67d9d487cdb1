package dev.cairn.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class TextTest {
  @Test
  void whatIsNotTextIsShownInAscii() {
    assertThat(Text.of(Text.bytes("é\uFFFD😀"))).isEqualTo("é\uFFFD😀");
    assertThat(Text.of(new byte[] {'a', (byte) 0x80, 'b', (byte) 0xfe})).isEqualTo("a\\x80b\\xfe");
  }

  @Property(seed = "1")
  void printableTextHasNoControlsAndReadsBackAsJson(
      @ForAll
          @CharRange(from = 0, to = '!')
          @CharRange(from = 'x', to = 0xa5)
          @CharRange(from = 0x2020, to = 0x2070)
          String text) {
    String shown = Text.printable(text);

    assertThat(shown).doesNotContainPattern("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]");
    try (JsonParser json =
        new JsonFactory().createParser(ObjectReadContext.empty(), '"' + shown + '"')) {
      assertThat(json.nextStringValue()).isEqualTo(text);
    }
  }
}
