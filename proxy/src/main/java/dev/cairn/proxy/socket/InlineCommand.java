package dev.cairn.proxy.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A command as a person types it: words, which may be in quotes. */
final class InlineCommand {
  /** A web page can have a browser send a request here, with commands for its body. */
  private static final Pattern HTTP =
      Pattern.compile("(?is)(post |host:).*|\\S++ \\S++ HTTP/\\d.*");

  private static final Pattern HEX_ESCAPE = Pattern.compile("x\\p{XDigit}{2}");

  private final String line;
  private int at;

  private InlineCommand(String line) {
    this.line = line;
  }

  /** Of a line with its end, a character for each byte. */
  static List<byte[]> split(String line) {
    if (HTTP.matcher(line).matches()) {
      throw new RequestParser.Garbled(null);
    }
    InlineCommand command = new InlineCommand(line);
    List<byte[]> words = new ArrayList<>();
    for (; command.at < line.length(); command.at++) {
      if (!command.isAtSpace()) {
        words.add(command.word().getBytes(ISO_8859_1));
      }
    }
    return words;
  }

  private String word() {
    StringBuilder word = new StringBuilder();
    while (!isAtSpace()) {
      char next = line.charAt(at++);
      if (next == '"' || next == '\'') {
        quoted(next, word);
      } else {
        word.append(next);
      }
    }
    return word.toString();
  }

  private void quoted(char quote, StringBuilder word) {
    for (char next = take(); next != quote; next = take()) {
      word.append(
          next != '\\'
              ? next
              : quote == '"' ? escaped() : line.startsWith("'", at) ? take() : next);
    }
    if (!isAtSpace()) {
      throw unbalanced();
    }
  }

  private char escaped() {
    if (HEX_ESCAPE.matcher(line).region(at, line.length()).lookingAt()) {
      at += 3;
      return (char) Integer.parseInt(line, at - 2, at, 16);
    }
    char code = take();
    return "nrtba".indexOf(code) < 0 ? code : "\n\r\t\b\7".charAt("nrtba".indexOf(code));
  }

  private char take() {
    if (at >= line.length() - 1) {
      throw unbalanced();
    }
    return line.charAt(at++);
  }

  private boolean isAtSpace() {
    return " \t\r\n".indexOf(line.charAt(at)) >= 0;
  }

  private static RequestParser.Garbled unbalanced() {
    return new RequestParser.Garbled("unbalanced quotes in request");
  }
}
