package dev.cairn.protocol.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds one reply, in RESP2 or RESP3. An aggregate counts what its body writes. For one thread.
 */
public final class RespWriter {
  /** The reply would pass its limit. */
  public static final class Overflow extends RuntimeException {
    Overflow() {
      super(Refusal.ANSWERS_TOO_MUCH.message(), null, false, false);
    }
  }

  /** Room for a type, a number and two ends of line. */
  private static final int FRAMING_BYTES = 25;

  private static final byte[] NONE = {};

  private final boolean resp3;
  private byte[] bytes = NONE;
  private int size;
  private int written;

  public RespWriter(boolean resp3) {
    this.resp3 = resp3;
  }

  public static byte[] encode(boolean resp3, Consumer<RespWriter> reply) {
    RespWriter out = new RespWriter(resp3);
    reply.accept(out);
    return out.toBytes();
  }

  public byte[] toBytes() {
    return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
  }

  public void ok() {
    status("OK");
  }

  public void status(String text) {
    line('+', text);
  }

  /** A message may repeat a user's bytes, which must not end the line. */
  public void error(String message) {
    line('-', message.replace('\r', ' ').replace('\n', ' '));
  }

  public void number(long number) {
    line(':', Long.toString(number));
  }

  public void flag(boolean set) {
    number(set ? 1 : 0);
  }

  public void nil() {
    nil('$');
  }

  private void nil(char type) {
    if (resp3) {
      line('_', "");
    } else {
      line(type, "-1");
    }
  }

  public void nilArray() {
    nil('*');
  }

  public void bulk(byte @Nullable [] value) {
    if (value == null) {
      nil();
    } else {
      blob('$', value);
    }
  }

  public void text(String text) {
    bulk(text.getBytes(ISO_8859_1));
  }

  /** Lines that a person is to read. */
  public void report(String text) {
    blob(resp3 ? '=' : '$', (resp3 ? "txt:" + text : text).getBytes(ISO_8859_1));
  }

  public void real(double number) {
    if (resp3) {
      line(',', new String(Numerals.text(number), US_ASCII));
    } else {
      bulk(Numerals.text(number));
    }
  }

  /** A whole reply that was written elsewhere. */
  public void raw(byte[] reply) {
    reserve(reply.length);
    put(reply);
    written++;
  }

  public void array(Runnable body) {
    aggregate('*', body);
  }

  public void set(Runnable body) {
    aggregate(resp3 ? '~' : '*', body);
  }

  /** The body writes each key and then its value. */
  public void map(Runnable body) {
    aggregate(resp3 ? '%' : '*', body);
  }

  /** An array in RESP3, and in RESP2 two elements of the enclosing one. */
  public void pair(Runnable body) {
    if (resp3) {
      array(body);
    } else {
      body.run();
    }
  }

  private void aggregate(char type, Runnable body) {
    int start = size;
    int before = written;
    body.run();
    int end = size;
    line(type, Integer.toString((written - before) / (type == '%' ? 2 : 1)));
    byte[] header = Arrays.copyOfRange(bytes, end, size);
    System.arraycopy(bytes, start, bytes, start + header.length, end - start);
    System.arraycopy(header, 0, bytes, start, header.length);
    written = before + 1;
  }

  private void blob(char type, byte[] value) {
    String length = Integer.toString(value.length);
    reserve(length.length() + value.length + 5);
    line(type, length);
    put(value);
    endLine();
  }

  private void line(char type, String text) {
    reserve(text.length() + 3);
    bytes[size++] = (byte) type;
    for (int i = 0; i < text.length(); i++) {
      bytes[size++] = (byte) text.charAt(i);
    }
    endLine();
    written++;
  }

  private void put(byte[] value) {
    System.arraycopy(value, 0, bytes, size, value.length);
    size += value.length;
  }

  private void endLine() {
    bytes[size++] = '\r';
    bytes[size++] = '\n';
  }

  /** A reply of one part gets just the room that it needs, and so is not copied again. */
  private void reserve(int more) {
    if (more > Limits.MAX_ANSWER_BYTES - size) {
      throw new Overflow();
    } else if (more > bytes.length - size) {
      bytes =
          Arrays.copyOf(
              bytes,
              size == 0
                  ? more
                  : Math.min(
                      Limits.MAX_ANSWER_BYTES, Math.max(size + more + FRAMING_BYTES, 2 * size)));
    }
  }
}
