package dev.cairn.client;

import dev.cairn.protocol.wire.MessageType;
import dev.cairn.protocol.wire.Utf8;
import io.protostuff.Tag;
import java.util.function.Function;

/**
 * Turns keys or values into bytes and back. A codec is called from many threads, though never from
 * the client's I/O thread.
 *
 * @param <T> the type that it handles
 */
public interface Codec<T> {
  /**
   * Encodes a key or value.
   *
   * @param value never null
   * @return an array that nothing changes afterwards
   */
  byte[] encode(T value);

  /**
   * Decodes a key or value.
   *
   * @param bytes an array that the codec may keep
   * @return the object
   * @throws IllegalArgumentException if the bytes are not of this type
   */
  T decode(byte[] bytes);

  /** {@return the codec for text, which refuses bytes that are not UTF-8 rather than guess} */
  static Codec<String> utf8() {
    return of(Utf8::encode, Utf8::decode);
  }

  /** {@return the codec for raw bytes, which copies them so that the caller may reuse its array} */
  static Codec<byte[]> bytes() {
    return of(byte[]::clone, bytes -> bytes);
  }

  /**
   * A codec for a record, or a class with a constructor that takes nothing, whose fields all carry
   * protostuff's {@link Tag}. Fields can be added and removed as long as no number is reused: a
   * stored field that the type lacks is skipped, and a field that was not stored is zero or null.
   *
   * <p>A field is a primitive or its box, {@code String}, {@code byte[]}, {@code long[]}, {@code
   * BigDecimal}, {@code BigInteger}, {@code UUID}, {@code Instant}, {@code Duration}, {@code
   * LocalDate}, {@code LocalDateTime}, an enum (stored by name), another tagged type, or a {@code
   * List}, {@code Set} or {@code Map} of these without nulls.
   *
   * @param <T> the tagged type
   * @param type its class
   * @return the codec, which is worth keeping
   * @throws IllegalArgumentException naming a field that has no tag or an unsupported type
   */
  static <T> Codec<T> protostuff(Class<T> type) {
    MessageType<T> message = MessageType.lenient(type);
    return of(message::encode, message::decode);
  }

  /**
   * A codec made of two functions.
   *
   * @param <T> the type that it handles
   * @param encode as {@link #encode}
   * @param decode as {@link #decode}
   * @return the codec
   */
  static <T> Codec<T> of(Function<T, byte[]> encode, Function<byte[], T> decode) {
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return encode.apply(value);
      }

      @Override
      public T decode(byte[] bytes) {
        return decode.apply(bytes);
      }
    };
  }
}
