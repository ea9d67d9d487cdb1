package dev.cairn.protocol.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumeralsTest {
  @Property(tries = 500, seed = "1")
  void everyScoreReadsBackTheSame(@ForAll long bits) {
    double score = Double.longBitsToDouble(bits * 0x9e3779b97f4a7c15L);

    assertThat(Numerals.real(Numerals.text(Double.isNaN(score) ? 1 : score)))
        .hasValue(Double.isNaN(score) ? 1 : score + 0.0);
  }

  @Property(tries = 200, seed = "1")
  void everyIntegerReadsBackTheSame(@ForAll long number) {
    assertThat(Numerals.integer(Numerals.text(number))).hasValue(number);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " 1",
        "1d",
        "nan",
        "0x10",
        "1e99999999",
        "1e-99999999",
        "1e999999999999",
        "--1",
        "."
      })
  void otherTextIsNoNumber(String text) {
    assertThat(Numerals.real(text.getBytes(UTF_8))).isEmpty();
    assertThat(Numerals.term(text.getBytes(UTF_8))).isEmpty();
  }
}
