package dev.cairn.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Map;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.wrapped.ProgressBarWrappedInputStream;

/**
 * A command's surroundings: its streams and its environment. Data goes to stdout, which is buffered
 * until {@link #flush} or the end of the command. All text is UTF-8, whatever the locale.
 */
public final class Terminal {
  /** The total of work whose size is not known. */
  public static final long UNKNOWN = -1;

  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final Map<String, String> environment;
  private final boolean outIsScreen;
  private final boolean errIsScreen;

  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean outIsScreen,
      boolean errIsScreen) {
    this.in = in;
    this.out = new BufferedOutputStream(out, 64 << 10);
    this.err = new PrintStream(err, true, UTF_8);
    this.environment = environment;
    this.outIsScreen = outIsScreen;
    this.errIsScreen = errIsScreen;
  }

  /** This process's own. {@code System.out} is avoided because it hides failed writes. */
  public static Terminal system() {
    String screens = System.getProperty("cairn.terminals", "");
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        System.err,
        System.getenv(),
        screens.contains("out"),
        screens.contains("err"));
  }

  /** The same surroundings, with a file for stdout. */
  public Terminal redirectedTo(OutputStream file) {
    return new Terminal(in, file, err, environment, false, errIsScreen);
  }

  public InputStream in() {
    return in;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** Prints one line on stdout, with any control characters escaped. */
  public void println(Object line) {
    write(Text.bytes(Text.printable(line.toString()) + "\n"));
  }

  /** As {@link #println}, for two columns with a tab between them. */
  public void printPair(String left, String right) {
    write(Text.bytes(Text.printable(left) + "\t" + Text.printable(right) + "\n"));
  }

  /** Prints a stored value: exactly for a program, and harmlessly for a person. */
  public void printValue(byte[] value) {
    if (outIsScreen) {
      Text.of(value).lines().forEach(this::println);
    } else {
      write(value);
    }
  }

  /** Prints one line on stderr, with any control characters escaped. */
  public void note(String line) {
    err.println(Text.printable(line));
  }

  /** As {@link #note}, while a bar is being drawn. */
  public void noteAboveProgress(String line) {
    err.println((errIsScreen ? "\r\033[K" : "") + Text.printable(line));
  }

  /** Asks on stderr, and gives the next line of stdin, which is empty at its end. */
  public String ask(String question) {
    err.print(Text.printable(question));
    try {
      String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
      if (answer == null || !errIsScreen) {
        err.println();
      }
      return requireNonNullElse(answer, "").strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Says on stderr why the command failed. */
  public void report(Failure failure) {
    if (failure.exit() != Exit.DONE) {
      note("cairn: " + failure.getMessage());
    }
  }

  /** A bar on stderr, which is drawn only for a person and is erased when closed. */
  public ProgressBar progress(String task, long total) {
    return ProgressLine.bar(task, total, errIsScreen, err).build();
  }

  /** As {@link #progress}, for work that prints as it goes and would run into a bar. */
  public ProgressBar progressBesideOutput(String task, long total) {
    return ProgressLine.bar(task, total, errIsScreen && !outIsScreen, err).build();
  }

  /** As {@link #progress}, with a bar that follows the returned stream and closes with it. */
  public InputStream progressOfReading(String task, InputStream source, long totalBytes) {
    // ProgressBar.wrap would take what a pipe holds now for the total.
    return new ProgressBarWrappedInputStream(
        source,
        ProgressLine.bar(task, totalBytes, errIsScreen, err).setUnit(" KiB", 1 << 10).build());
  }

  /** As {@link #progress}, in bytes. */
  public ProgressBar progressOfBytes(String task, long totalBytes) {
    return ProgressLine.bar(task, totalBytes, errIsScreen, err).setUnit(" MiB", 1 << 20).build();
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw failedWrite(e);
    }
  }

  private void write(byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw failedWrite(e);
    }
  }

  /** A reader that has seen enough, such as {@code head}, is no error. */
  private static Failure failedWrite(IOException error) {
    String reason = Failure.reasonOf(error);
    return new Failure(
        reason.equals("Broken pipe") ? Exit.DONE : Exit.FAILED,
        "cannot write the output: " + reason);
  }
}
