package dev.cairn.cli.terminal;

import dev.cairn.protocol.wire.Utf8;
import java.io.StringWriter;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON object for output, whose text is one line with the fields in the order added. */
public final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();

  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /** Adds a string, number, boolean, null, {@code Json} or list of these. */
  public Json with(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  /** Adds bytes as text if they are UTF-8, and otherwise under the name plus "Base64". */
  public Json withBytes(String name, byte[] bytes) {
    Optional<String> text = Utf8.asText(bytes);
    return text.isPresent()
        ? with(name, text.get())
        : with(name + "Base64", Base64.getEncoder().encodeToString(bytes));
  }

  @Override
  public String toString() {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
      write(generator, this);
    }
    return text.toString();
  }

  private static void write(JsonGenerator generator, @Nullable Object value) {
    switch (value) {
      case null -> generator.writeNull();
      case Json object -> {
        generator.writeStartObject();
        object.fields.forEach((name, field) -> write(generator.writeName(name), field));
        generator.writeEndObject();
      }
      case List<?> items -> {
        generator.writeStartArray();
        items.forEach(item -> write(generator, item));
        generator.writeEndArray();
      }
      case Boolean flag -> generator.writeBoolean(flag);
      case Double real -> generator.writeNumber(real);
      case Number whole -> generator.writeNumber(whole.longValue());
      default -> generator.writeString((String) value);
    }
  }
}
