package dev.cairn.cli.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.net.Address;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;

/** A bare client, which shows a reply with all its types. */
public final class Resp implements AutoCloseable {
  /** A reply: its type, with either its text or its elements. */
  public record Value(char type, String text, List<Value> elements) {
    Value with(List<Value> others) {
      return new Value(type, text, others);
    }

    @Override
    public String toString() {
      return type + (elements == null ? text : elements.toString());
    }
  }

  final Socket socket;
  private final InputStream in;
  private final OutputStream out;

  public Resp(Address address) {
    try {
      socket = new Socket(address.host(), address.port());
      socket.setSoTimeout(20_000);
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
      out = new BufferedOutputStream(socket.getOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Of words separated by spaces. */
  public String call(String command) {
    return send(command).read().toString();
  }

  public Resp send(String command) {
    return send(List.of(command.split(" ", -1)));
  }

  public Resp send(List<String> words) {
    return raw(
        words.stream()
            .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
            .collect(joining("", "*" + words.size() + "\r\n", "")));
  }

  Resp raw(String bytes) {
    try {
      out.write(bytes.getBytes(ISO_8859_1));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Resp flush() {
    try {
      out.flush();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Value read() {
    flush();
    try {
      String line = line();
      char type = line.charAt(0);
      String rest = line.substring(1);
      if ("$=*~%".indexOf(type) < 0 || rest.equals("-1")) {
        return new Value(
            type, type != ':' && type != ',' && rest.equals("-1") ? "nil" : rest, null);
      } else if (type == '$' || type == '=') {
        String text = new String(in.readNBytes(Integer.parseInt(rest)), ISO_8859_1);
        assertThat(line()).isEmpty();
        return new Value(type, text, null);
      }
      return new Value(
          type,
          "",
          Stream.generate(this::read).limit(Long.parseLong(rest) * (type == '%' ? 2 : 1)).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** All that comes until the server closes the connection. */
  String rest() throws IOException {
    flush();
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.substring(0, line.length() - 1);
  }
}
