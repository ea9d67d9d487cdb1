package dev.cairn.cli.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.key.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RowReaderTest {
  private static final String FIRST = "{\"key\":\"café\",\"value\":\"🌍\"}";
  private static final String SECOND =
      "{\"valueBase64\":\"/w==\",\"key\":\"b\",\"expiresAt\":null}";
  private static final String CLEAN = FIRST + "\n" + SECOND + "\n";

  static Stream<byte[]> savedInOtherWays() {
    return Stream.of(
        CLEAN.getBytes(UTF_8),
        ("\uFEFF" + CLEAN).getBytes(UTF_8),
        CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
        ("\n" + CLEAN.replace("\n", " \n\t\n")).getBytes(UTF_8),
        CLEAN.strip().getBytes(UTF_8),
        CLEAN.getBytes(UTF_16));
  }

  @ParameterizedTest
  @MethodSource("savedInOtherWays")
  void readsLikeACleanFile(byte[] file) throws IOException {
    assertThat(read(file)).containsExactly("café=🌍", "b=\\xff");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          key,value                                    | not JSON
          ["k","v"]                                    | expected an object
          {"key":"k","value":"v"                       | not JSON
          {"key":"k","value":"v                        | not JSON
          {"key":"k"}                                  | 'value' is missing
          {"key":null,"value":"v"}                     | 'key' is missing
          {"key":"k","type":"list","value":"v"}        | 'index' is missing
          {"key":"k","type":"zset","score":"x","value":"v"} | 'score' is not a number
          {"key":"k","score":1,"value":"v"}            | 'score' goes with the 'type' zset
          {"key":"k","type":"set","version":"7"}       | the key's elements are missing
          {"key":"k","value":1}                        | 'value' must be a string
          {"key":"k","vaule":"v"}                      | unknown field 'vaule' (the nearest is 'value')
          {"key":"k","key":"l","value":"v"}            | 'key' is given twice
          {"key":"k","keyBase64":"aw==","value":"v"}   | give 'key' or 'keyBase64', not both
          {"key":"k","valueBase64":"*"}                | 'valueBase64' is not Base64
          {"key":"k","value":"\\ud800"}                | text with an unpaired surrogate
          {"key":"k","value":"v","expiresAt":"1/2/30"} | 'expiresAt' is '1/2/30', not a time like
          {"key":"","value":"","expiresAt":"2030-01-31T12:00"}  | 'expiresAt' is
          {"key":"","value":"","expiresAt":"2030-02-30T12:00Z"} | 'expiresAt' is
          """)
  void aMalformedRowNamesItsLine(String row, String reason) {
    byte[] file = (FIRST + "\r\n\r\n" + row + "\r\n" + SECOND).getBytes(UTF_8);

    assertThatThrownBy(() -> read(file)).hasMessageStartingWith("line 3: " + reason);
  }

  @Test
  void aFileThatWasCutShortIsRefused() {
    assertThatThrownBy(() -> read((CLEAN + "{\"key\":\"c").getBytes(UTF_8)))
        .hasMessage("line 3: the input ends in the middle of it");
  }

  @Test
  void bytesThatAreNotUtf8AreRefused() {
    assertThatThrownBy(() -> read(CLEAN.getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 1", "UTF-8");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 0"})
  void anOversizedValueNamesTheLimit(int times, int extra) {
    String value = "v".repeat(times * Limits.MAX_VALUE_BYTES + extra);

    assertThatThrownBy(() -> read(("{\"key\":\"k\",\"value\":\"" + value + "\"}").getBytes(UTF_8)))
        .hasMessageContainingAll("line 1", "8 MiB");
  }

  private static List<String> read(byte[] file) throws IOException {
    RowReader reader = new RowReader(new ByteArrayInputStream(file));
    List<String> rows = new ArrayList<>();
    Function<Fields, String> shown =
        line -> {
          assertThat(line.row().place().get()).startsWith("line ");
          return Text.of(line.bytes("key")) + "=" + Text.of(line.bytes("value"));
        };
    for (String row = reader.next(shown); row != null; row = reader.next(shown)) {
      rows.add(row);
    }
    return rows;
  }
}
