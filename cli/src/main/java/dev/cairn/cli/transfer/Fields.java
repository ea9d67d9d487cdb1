package dev.cairn.cli.transfer;

import static java.util.Objects.requireNonNull;

import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.wire.Utf8;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The fields of one line of an import, each as its text. */
record Fields(long line, Map<String, String> fields) {
  /** A version is passed over, so that the output of scan can be imported. */
  static final List<String> NAMES =
      List.of(
          "key",
          "keyBase64",
          "value",
          "valueBase64",
          "expiresAt",
          "version",
          "type",
          "subKey",
          "subKeyBase64",
          "index",
          "score");

  static final Set<String> NUMBERS = Set.of("index", "score");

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

  Row row() {
    Row.Of key = new Row.Of(() -> "line " + line, bytes("key"));
    KeyType type = type();
    requireOnlyFor("subKey", KeyType.HASH, type);
    requireOnlyFor("index", KeyType.LIST, type);
    requireOnlyFor("score", KeyType.ZSET, type);
    if (type != KeyType.STRING
        && Stream.of("value", "subKey", "index", "score").noneMatch(this::has)) {
      if (has("version") || !has("expiresAt")) {
        throw new IllegalArgumentException(
            "the key's elements are missing; scan lists none, but export does");
      }
      return key.expiry(ttl());
    } else if (type != KeyType.STRING && type != KeyType.HASH && has("expiresAt")) {
      throw new IllegalArgumentException(
          "an element of a "
              + type.label()
              + " cannot expire; give the key's 'expiresAt' on a line of its own");
    }
    return switch (type) {
      case STRING -> key.value(bytes("value"), ttl());
      case HASH -> key.subKey(bytes("subKey"), bytes("value"), ttl());
      case LIST -> key.listElement(bytes("value"), index() == 0);
      case SET -> key.member(bytes("value"));
      case ZSET ->
          key.member(
              bytes("value"),
              Numerals.real(bytes("score"))
                  .orElseThrow(() -> new IllegalArgumentException("'score' is not a number")));
    };
  }

  private KeyType type() {
    String label = fields.getOrDefault("type", has("subKey") ? "hash" : "string");
    return Stream.of(KeyType.values())
        .filter(type -> type.label().equals(label))
        .findAny()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "'type' is string, hash, list, set or zset, not " + Text.quoted(label)));
  }

  private long index() {
    long index = Numerals.integer(bytes("index")).orElse(-1);
    if (index < 0) {
      throw new IllegalArgumentException("'index' is a whole number from 0");
    }
    return index;
  }

  private void requireOnlyFor(String name, KeyType owner, KeyType type) {
    if (type != owner && has(name)) {
      throw new IllegalArgumentException("'" + name + "' goes with the 'type' " + owner.label());
    }
  }

  private boolean has(String name) {
    return fields.containsKey(name) || fields.containsKey(name + "Base64");
  }

  byte[] bytes(String name) {
    String text = fields.get(name);
    String base64 = fields.get(name + "Base64");
    if (text != null && base64 != null) {
      throw new IllegalArgumentException("give '" + name + "' or '" + name + "Base64', not both");
    }
    if (text != null) {
      return Utf8.encode(text);
    }
    if (base64 == null) {
      throw new IllegalArgumentException("'" + name + "' is missing");
    }
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("'" + name + "Base64' is not Base64", e);
    }
  }

  private Ttl ttl() {
    String time = fields.get("expiresAt");
    try {
      return time == null ? Ttl.none() : Ttl.until(TIME.parse(time, Instant::from));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "'expiresAt' is "
              + Text.quoted(requireNonNull(time))
              + ", not a time like 2030-01-31T12:00:00Z",
          e);
    }
  }
}
