package dev.cairn.cli.transfer;

import dev.cairn.cli.options.DataOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Write the keys of a JSON Lines file.")
public final class ImportCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private DataOptions options;

  @Parameters(
      paramLabel = "FILE",
      description = "Lines like {\"key\":\"k\",\"value\":\"v\"}, or - to read stdin.")
  private Path file;

  public ImportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    boolean fromStdin = file.toString().equals("-");
    long written;
    try (InputStream source = fromStdin ? terminal.in() : open();
        Cairn cairn = options.connect();
        InputStream in =
            terminal.progressOfReading(
                "Importing",
                source,
                !fromStdin && Files.isRegularFile(file) ? Files.size(file) : Terminal.UNKNOWN)) {
      written = copy(new RowReader(in), new Upload(options.open(cairn)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    terminal.println(
        options.json()
            ? new Json().with("imported", written)
            : "imported " + Text.count(written, "key"));
  }

  private InputStream open() {
    try {
      return new FileInputStream(file.toFile());
    } catch (FileNotFoundException e) {
      throw new Failure(Exit.BAD_INPUT, "cannot read " + e.getMessage());
    }
  }

  private static long copy(RowReader rows, Upload upload) {
    for (Row row = next(rows, upload); row != null; row = next(rows, upload)) {
      upload.add(row);
    }
    return upload.finish();
  }

  /** Before bad input is reported, the rows ahead of it are seen through to the end. */
  private static @Nullable Row next(RowReader rows, Upload upload) {
    try {
      return rows.next();
    } catch (Failure | IOException e) {
      Failure failure = Failure.from(e);
      long written = upload.finish();
      String done =
          written == 0
              ? "nothing was written"
              : "wrote the " + Text.count(written, "key") + " before it and none after";
      throw new Failure(
          failure.exit(), failure.getMessage() + "; " + done + "; correct it and import again");
    }
  }
}
