package dev.cairn.cli.transfer;

import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;

/** Reads JSON Lines one row at a time, holding no more than that row in memory. */
final class RowReader {

  /** Above the length of the largest value in Base64. */
  private static final int MAX_STRING_CHARS = 2 * Limits.MAX_VALUE_BYTES;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_STRING_CHARS).build())
          .build();

  private final JsonParser parser;

  RowReader(InputStream in) throws IOException {
    try {
      this.parser = JSON.createParser(ObjectReadContext.empty(), in);
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  /** The next row, or null at the end. A malformed one is a {@link Failure} naming its line. */
  <T> @Nullable T next(Function<Fields, T> meaning) throws IOException {
    // An unclosed object is noticed only on a later line, so a row answers for its first.
    long line = 0;
    try {
      if (parser.nextToken() == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      return meaning.apply(new Fields(line, fields()));
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException e) {
      throw malformed(line > 0 ? line : parser.currentLocation().getLineNr(), reasonOf(e));
    } catch (IllegalArgumentException e) {
      throw malformed(line, String.valueOf(e.getMessage()));
    }
  }

  private Map<String, String> fields() {
    if (!parser.isExpectedStartObjectToken()) {
      throw new IllegalArgumentException("expected an object like {\"key\":\"k\",\"value\":\"v\"}");
    }
    Map<String, String> fields = new HashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      if (!Fields.NAMES.contains(name)) {
        throw new IllegalArgumentException(Spelling.unknown("field", name, Fields.NAMES));
      }
      if (parser.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      if (!parser.hasToken(JsonToken.VALUE_STRING)
          && !(Fields.NUMBERS.contains(name) && parser.currentToken().isNumeric())) {
        throw new IllegalArgumentException("'" + name + "' must be a string, in double quotes");
      }
      if (fields.put(name, parser.getString()) != null) {
        throw new IllegalArgumentException("'" + name + "' is given twice");
      }
    }
    return fields;
  }

  private static String reasonOf(JacksonException error) {
    if (error instanceof StreamConstraintsException) {
      return "a field is past the limit of " + (Limits.MAX_VALUE_BYTES >> 20) + " MiB";
    }
    if (error instanceof UnexpectedEndOfInputException) {
      return "the input ends in the middle of it";
    }
    // What follows is advice for programmers who use the parser.
    return "not JSON: " + error.getOriginalMessage().split(": | \\(for ", 2)[0];
  }

  private static Failure malformed(long line, String reason) {
    return new Failure(Exit.BAD_INPUT, "line " + line + ": " + reason);
  }
}
