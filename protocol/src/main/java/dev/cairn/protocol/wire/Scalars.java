package dev.cairn.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.protostuff.Output;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The shapes of single values. */
final class Scalars {
  private static final Shape BOOLEAN = new Varint(v -> (Boolean) v ? 1 : 0, n -> n != 0);
  private static final Shape INT = new Varint(v -> (Integer) v, Math::toIntExact);
  private static final Shape LONG = new Varint(v -> (Long) v, n -> n);
  private static final Shape SHORT = new Varint(v -> (Short) v, n -> (short) n);
  private static final Shape BYTE = new Varint(v -> (Byte) v, n -> (byte) n);
  private static final Shape CHAR = new Varint(v -> (Character) v, n -> (char) n);

  private static final Shape FLOAT =
      new Shape() {
        @Override
        public void write(Output out, int field, Object value) throws IOException {
          out.writeFloat(field, (Float) value, false);
        }

        @Override
        public Object read(Decoder in) throws IOException {
          return Float.intBitsToFloat(in.fixed32());
        }
      };

  private static final Shape DOUBLE =
      new Shape() {
        @Override
        public void write(Output out, int field, Object value) throws IOException {
          out.writeDouble(field, (Double) value, false);
        }

        @Override
        public Object read(Decoder in) throws IOException {
          return Double.longBitsToDouble(in.fixed64());
        }
      };

  private Scalars() {}

  /** The shape of {@code type}, or null if it is not a scalar. */
  static @Nullable Shape of(Class<?> type) {
    if (type.isEnum()) {
      return byName(type);
    }
    return switch (type.getTypeName()) {
      case "boolean", "java.lang.Boolean" -> BOOLEAN;
      case "int", "java.lang.Integer" -> INT;
      case "long", "java.lang.Long" -> LONG;
      case "short", "java.lang.Short" -> SHORT;
      case "byte", "java.lang.Byte" -> BYTE;
      case "char", "java.lang.Character" -> CHAR;
      case "float", "java.lang.Float" -> FLOAT;
      case "double", "java.lang.Double" -> DOUBLE;
      case "byte[]" -> new Bytes(byte[].class::cast, bytes -> bytes);
      case "long[]" -> new Bytes(value -> pack((long[]) value), Scalars::unpack);
      case "java.lang.String" -> text(text -> text);
      case "java.math.BigDecimal" -> text(BigDecimal::new);
      case "java.math.BigInteger" -> text(BigInteger::new);
      case "java.time.Duration" -> text(Duration::parse);
      case "java.time.Instant" -> text(Instant::parse);
      case "java.time.LocalDate" -> text(LocalDate::parse);
      case "java.time.LocalDateTime" -> text(LocalDateTime::parse);
      case "java.util.UUID" -> text(UUID::fromString);
      default -> null;
    };
  }

  /** Constants are stored by name, so that reordering them changes nothing. */
  private static Shape byName(Class<?> type) {
    Map<String, Object> constants = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    return new Bytes(
        value -> ((Enum<?>) value).name().getBytes(UTF_8),
        bytes -> {
          String name = Utf8.decode(bytes);
          Object constant = constants.get(name);
          if (constant == null) {
            throw new MalformedException(type.getSimpleName() + " has no constant " + name);
          }
          return constant;
        });
  }

  private static byte[] pack(long[] numbers) {
    ByteBuffer buffer = ByteBuffer.allocate(numbers.length * Long.BYTES);
    buffer.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(numbers);
    return buffer.array();
  }

  private static long[] unpack(byte[] bytes) {
    long[] numbers = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(numbers);
    return numbers;
  }

  private static Shape text(Function<String, Object> parse) {
    return new Bytes(
        value -> Utf8.encode(value.toString()), bytes -> parse.apply(Utf8.decode(bytes)));
  }

  /** A record, as the compiler takes only a record's fields for constants. */
  private record Bytes(Function<Object, byte[]> encode, Function<byte[], Object> decode)
      implements Shape {
    @Override
    public void write(Output out, int field, Object value) throws IOException {
      out.writeByteArray(field, encode.apply(value), false);
    }

    @Override
    public Object read(Decoder in) throws IOException {
      return decode.apply(in.bytes());
    }
  }

  private record Varint(ToLongFunction<Object> encode, LongFunction<Object> decode)
      implements Shape {
    @Override
    public void write(Output out, int field, Object value) throws IOException {
      out.writeInt64(field, encode.applyAsLong(value), false);
    }

    @Override
    public Object read(Decoder in) throws IOException {
      return decode.apply(in.varint());
    }
  }
}
