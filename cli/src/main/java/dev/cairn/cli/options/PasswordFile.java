package dev.cairn.cli.options;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.protocol.wire.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A password is the first line of a file, so that no list of processes shows it. */
public final class PasswordFile {
  private static final int MAX_BYTES = 4_096;

  private PasswordFile() {}

  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), Failure.reasonOf(e));
    }
  }

  /** Blank lines before it do not count, nor spaces around it. */
  public static String read(InputStream in, String name) {
    try {
      return Utf8.asText(in.readNBytes(MAX_BYTES))
          .orElseThrow(() -> unreadable(name, "save it as UTF-8"))
          .replaceFirst("^\uFEFF", "")
          .lines()
          .filter(line -> !line.isBlank())
          .map(String::strip)
          .findFirst()
          .orElseThrow(() -> unreadable(name, "it holds no password"));
    } catch (IOException e) {
      throw unreadable(name, Failure.reasonOf(e));
    }
  }

  private static Failure unreadable(String name, String reason) {
    return new Failure(Exit.BAD_INPUT, "cannot read " + name + ": " + reason);
  }
}
