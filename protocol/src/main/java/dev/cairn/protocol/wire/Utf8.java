package dev.cairn.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Optional;

/**
 * UTF-8 that refuses what it cannot carry. The JDK's fast conversions put a replacement character
 * in its place, so a result that holds one is checked by the strict, slower coder.
 */
public final class Utf8 {
  private Utf8() {}

  public static byte[] encode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (hasSurrogate(text) && !UTF_8.newEncoder().canEncode(CharBuffer.wrap(text))) {
      throw new IllegalArgumentException("text with an unpaired surrogate has no UTF-8 form");
    }
    return bytes;
  }

  public static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && asText(bytes).isEmpty()) {
      throw new MalformedException("the bytes are not UTF-8 text");
    }
    return text;
  }

  /** For bytes that may well not be text: this stops at the first bad one. */
  public static Optional<String> asText(byte[] bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError()
        ? Optional.empty()
        : Optional.of(text.flip().toString());
  }

  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }
}
