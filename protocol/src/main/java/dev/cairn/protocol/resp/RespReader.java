package dev.cairn.protocol.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Takes apart a reply of Cairn's own, whose shape the caller knows. For one thread. */
public final class RespReader {
  private final byte[] bytes;
  private int at;

  public RespReader(byte[] bytes) {
    this.bytes = bytes;
  }

  public boolean isError() {
    return bytes[at] == '-';
  }

  public boolean isNil() {
    return bytes[at] == '_' || ((bytes[at] == '$' || bytes[at] == '*') && bytes[at + 1] == '-');
  }

  /** A status or an error. */
  public String line() {
    int start = at + 1;
    while (bytes[at] != '\r') {
      at++;
    }
    at += 2;
    return new String(bytes, start, at - 2 - start, ISO_8859_1);
  }

  /** An integer, or the length of an array, whose elements come next. */
  public long number() {
    return Long.parseLong(line());
  }

  public byte[] bulk() {
    int length = (int) number();
    at += length + 2;
    return Arrays.copyOfRange(bytes, at - 2 - length, at - 2);
  }

  /** A score in RESP2. */
  public double real() {
    return Numerals.real(bulk()).orElseThrow();
  }

  /** An array, whose elements {@code element} takes, one or more at a time. */
  public <T> List<T> list(int partsEach, Function<RespReader, T> element) {
    List<T> elements = new ArrayList<>();
    for (long left = number(); left > 0; left -= partsEach) {
      elements.add(element.apply(this));
    }
    return elements;
  }

  /** What the reader makes of it, unless it is nil. */
  public <T> Optional<T> unlessNil(Function<RespReader, T> reader) {
    return isNil() ? Optional.empty() : Optional.of(reader.apply(this));
  }
}
