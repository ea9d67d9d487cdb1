package dev.cairn.protocol.wire;

import io.protostuff.LinkedBuffer;
import io.protostuff.ProtobufOutput;
import io.protostuff.Tag;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a record, class or sealed interface in the protobuf wire format, by the {@link Tag} on
 * each field. Unknown fields are skipped and missing ones are zero or null, so fields can be added
 * and removed. Immutable.
 */
public final class MessageType<T> {
  private static final int FIRST_BUFFER_BYTES = 256;
  private static final int NEXT_BUFFER_BYTES = 2048;

  private final Class<T> type;
  private final Nested shape;

  private MessageType(Class<T> type, boolean strict) {
    this.type = type;
    this.shape = new Shapes(strict).message(type);
  }

  /** For Cairn's own messages: a missing reference is malformed unless it is {@link Nullable}. */
  public static <T> MessageType<T> of(Class<T> type) {
    return new MessageType<>(type, true);
  }

  /** For users' objects: any reference may be missing. */
  public static <T> MessageType<T> lenient(Class<T> type) {
    return new MessageType<>(type, false);
  }

  public byte[] encode(T message) {
    var out = new ProtobufOutput(LinkedBuffer.allocate(FIRST_BUFFER_BYTES), NEXT_BUFFER_BYTES);
    try {
      shape.writeTo(out, message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  public T decode(byte[] bytes) {
    return decode(bytes, Integer.MAX_VALUE);
  }

  /** Decodes untrusted bytes, which may hold at most {@code maxElements} collection elements. */
  public T decode(byte[] bytes, int maxElements) {
    try {
      return type.cast(shape.readFields(new Decoder(bytes, maxElements)));
    } catch (IOException | RuntimeException e) {
      throw new MalformedException(
          "not a valid " + type.getSimpleName() + ": " + e.getMessage(), e);
    }
  }
}
