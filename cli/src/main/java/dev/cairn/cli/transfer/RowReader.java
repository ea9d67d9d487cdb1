package dev.cairn.cli.transfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines one row at a time, holding no more than that row in memory. */
final class RowReader {
  /** A version is passed over, so that the output of scan can be imported. */
  private static final List<String> FIELDS =
      List.of(
          "key",
          "keyBase64",
          "value",
          "valueBase64",
          "expiresAt",
          "version",
          "type",
          "subKey",
          "subKeyBase64");

  /** Above the length of the largest value in Base64. */
  private static final int MAX_STRING_CHARS = 2 * Limits.MAX_VALUE_BYTES;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_STRING_CHARS).build())
          .build();

  /** RFC 3339, with the offsets that databases write. A time with no offset would be a guess. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final JsonParser parser;

  RowReader(InputStream in) throws IOException {
    this.parser = JSON.createParser(in);
  }

  /** The next row, or null at the end. A malformed one is a {@link Failure} naming its line. */
  @Nullable Row next() throws IOException {
    // An unclosed object is noticed only on a later line, so a row answers for its first.
    long line = 0;
    try {
      if (parser.nextToken() == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      return row(line, fields());
    } catch (JsonProcessingException e) {
      throw malformed(line > 0 ? line : parser.currentLocation().getLineNr(), reasonOf(e));
    } catch (IllegalArgumentException e) {
      throw malformed(line, String.valueOf(e.getMessage()));
    }
  }

  private Map<String, String> fields() throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new IllegalArgumentException("expected an object like {\"key\":\"k\",\"value\":\"v\"}");
    }
    Map<String, String> fields = new HashMap<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (!FIELDS.contains(name)) {
        throw new IllegalArgumentException(Spelling.unknown("field", name, FIELDS));
      }
      if (parser.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      if (!parser.hasToken(JsonToken.VALUE_STRING)) {
        throw new IllegalArgumentException("'" + name + "' must be a string, in double quotes");
      }
      if (fields.put(name, parser.getText()) != null) {
        throw new IllegalArgumentException("'" + name + "' is given twice");
      }
    }
    return fields;
  }

  private static Row row(long line, Map<String, String> fields) {
    byte[] key = bytes(fields, "key", "keyBase64");
    String type = fields.getOrDefault("type", "string");
    if (!type.equals("string") && !type.equals("hash")) {
      throw new IllegalArgumentException("'type' is string or hash, not " + Text.quoted(type));
    }
    boolean hasValue = fields.containsKey("value") || fields.containsKey("valueBase64");
    boolean hasSubKey =
        fields.containsKey("subKey")
            || fields.containsKey("subKeyBase64")
            || (type.equals("hash") && hasValue);
    if (type.equals("hash")
        && !hasSubKey
        && (fields.containsKey("version") || !fields.containsKey("expiresAt"))) {
      throw new IllegalArgumentException(
          "the key's sub-keys are missing; scan lists none, but export does");
    }
    byte[] subKey = hasSubKey ? bytes(fields, "subKey", "subKeyBase64") : null;
    byte[] value = type.equals("hash") && !hasSubKey ? null : bytes(fields, "value", "valueBase64");
    Limits.checkKeys(key, subKey);
    Optional.ofNullable(value).ifPresent(Limits::checkValue);
    String expiresAt = fields.get("expiresAt");
    return new Row(line, key, subKey, value, expiresAt == null ? Ttl.none() : until(expiresAt));
  }

  private static byte[] bytes(Map<String, String> fields, String textName, String base64Name) {
    String text = fields.get(textName);
    String base64 = fields.get(base64Name);
    if (text != null && base64 != null) {
      throw new IllegalArgumentException(
          "give '" + textName + "' or '" + base64Name + "', not both");
    }
    if (text != null) {
      return Utf8.encode(text);
    }
    if (base64 == null) {
      throw new IllegalArgumentException("'" + textName + "' is missing");
    }
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("'" + base64Name + "' is not Base64", e);
    }
  }

  private static Ttl until(String time) {
    try {
      return Ttl.until(TIME.parse(time, Instant::from));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "'expiresAt' is " + Text.quoted(time) + ", not a time like 2030-01-31T12:00:00Z", e);
    }
  }

  private static String reasonOf(JsonProcessingException error) {
    if (error instanceof StreamConstraintsException) {
      return "a field is past the limit of " + (Limits.MAX_VALUE_BYTES >> 20) + " MiB";
    }
    if (error instanceof JsonEOFException) {
      return "the input ends in the middle of it";
    }
    // What follows is advice for programmers who use the parser.
    return "not JSON: " + error.getOriginalMessage().split(": | \\(for ", 2)[0];
  }

  private static Failure malformed(long line, String reason) {
    return new Failure(Exit.BAD_INPUT, "line " + line + ": " + reason);
  }
}
