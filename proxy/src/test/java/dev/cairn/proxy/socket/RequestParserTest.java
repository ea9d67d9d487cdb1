package dev.cairn.proxy.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestParserTest {
  private static final String STREAM =
      "*2\r\n$4\r\nECHO\r\n$4\r\na\r\nb\r\n\r\n*0\r\n*-1\r\nset k \"a b\\x41\\n\" 'it\\'s' ''\n*1\r\n$0\r\n\r\n";

  @Property(tries = 100, seed = "1")
  void commandsAreTheSameWhereverTheBytesAreCut(
      @ForAll @IntRange(min = 1, max = 100) int pieceBytes) {
    assertThat(parse(STREAM, pieceBytes))
        .containsExactly("[ECHO, a\r\nb]", "[set, k, a bA\n, it's, ]", "[]");
  }

  @Test
  void aValuePastTheLimitIsPassedOverAndTheNextCommandIsRead() {
    int bytes = Limits.MAX_VALUE_BYTES + 1;

    assertThat(
            parse(
                "*3\r\n$3\r\nSET\r\n$"
                    + bytes
                    + "\r\n"
                    + "x".repeat(bytes)
                    + "\r\n$1\r\nv\r\nPING\r\n",
                60_000))
        .containsExactly("ERR the value has 8388609 bytes, and the limit is 8 MiB", "[PING]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "*x|invalid multibulk length", "*99999999999|invalid multibulk length",
            "*1;+a|expected '$', got '+'", "*1;$-1|invalid bulk length",
        "*1;$999999999999|invalid bulk length", "*1;$1;ab|a bulk string is longer than declared",
            "get \"a|unbalanced quotes in request", "get 'a'b|unbalanced quotes in request"
      })
  void garbledInputNamesItsFault(String lines, String reason) {
    assertThatThrownBy(() -> parse(lines.replace(";", "\r\n") + "\r\n", 100))
        .hasMessage("ERR Protocol error: " + reason);
  }

  @Test
  void changedBytesGiveCommandsOrAProtocolErrorAndNothingElse() {
    Random random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      char[] changed = STREAM.toCharArray();
      random
          .ints(3, 0, changed.length)
          .forEach(at ->
              changed[at] =
                  random.nextBoolean()
                      ? (char) random.nextInt(256)
                      : STREAM.charAt(random.nextInt(changed.length)));

      assertThat(catchThrowable(() -> parse(new String(changed), 7)))
          .matches(thrown -> thrown == null || thrown instanceof RequestParser.Garbled);
    }
  }

  private static List<String> parse(String stream, int pieceBytes) {
    RequestParser parser = new RequestParser();
    ByteBuf in = Unpooled.buffer();
    List<String> commands = new ArrayList<>();
    for (int at = 0; at < stream.length(); at += pieceBytes) {
      in.discardReadBytes()
          .writeCharSequence(
              stream.substring(at, Math.min(stream.length(), at + pieceBytes)), ISO_8859_1);
      for (boolean more = true; more; ) {
        try {
          List<byte[]> words = parser.next(in);
          more =
              words != null
                  && commands.add(words.stream().map(Arguments::shown).toList().toString());
        } catch (Mistake refused) {
          commands.add(refused.getMessage());
        }
      }
    }
    return commands;
  }
}
