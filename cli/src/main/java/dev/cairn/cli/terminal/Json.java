package dev.cairn.cli.terminal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
    Optional<String> text = Text.decode(bytes);
    return text.isPresent()
        ? with(name, text.get())
        : with(name + "Base64", Base64.getEncoder().encodeToString(bytes));
  }

  @Override
  public String toString() {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(text)) {
      write(generator, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator generator, @Nullable Object value) throws IOException {
    if (value instanceof Json object) {
      generator.writeStartObject();
      for (var field : object.fields.entrySet()) {
        generator.writeFieldName(field.getKey());
        write(generator, field.getValue());
      }
      generator.writeEndObject();
    } else if (value instanceof List<?> items) {
      generator.writeStartArray();
      for (Object item : items) {
        write(generator, item);
      }
      generator.writeEndArray();
    } else {
      generator.writeObject(value);
    }
  }
}
