package dev.cairn.cli.transfer;

import dev.cairn.cli.options.DataOptions;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.AsyncNamespace;
import dev.cairn.client.Cairn;
import dev.cairn.client.Entry;
import dev.cairn.client.Page;
import dev.cairn.client.Scan;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Save every key as JSON Lines.")
public final class ExportCommand implements Runnable {
  private static final Scan<byte[]> EVERYTHING = Scan.<byte[]>all().limit(Limits.MAX_BATCH);

  private final Terminal terminal;

  @Mixin private DataOptions options;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      defaultValue = "-",
      description = "Replaced if it exists. Default: stdout.")
  private Path file;

  public ExportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (Cairn cairn = options.connect()) {
      AsyncNamespace<byte[], byte[]> keys = options.open(cairn).async();
      if (file.toString().equals("-")) {
        copy(keys, terminal);
      } else {
        long saved = save(keys);
        terminal.println(
            options.json()
                ? new Json().with("exported", saved)
                : "exported " + Text.count(saved, "key"));
      }
    }
  }

  private long save(AsyncNamespace<byte[], byte[]> keys) {
    try (OutputStream out = Files.newOutputStream(file)) {
      return copy(keys, terminal.redirectedTo(out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes each page while the next is on its way. */
  private static long copy(AsyncNamespace<byte[], byte[]> keys, Terminal target) {
    try (ProgressBar bar = target.progressBesideOutput("Exporting keys", Terminal.UNKNOWN)) {
      Optional<CompletableFuture<Page<byte[], byte[]>>> next = Optional.of(keys.scan(EVERYTHING));
      while (next.isPresent()) {
        Page<byte[], byte[]> page = next.get().join();
        next = page.cursor().map(EVERYTHING::from).map(keys::scan);
        page.entries().forEach(found -> target.println(line(found.getKey(), found.getValue())));
        target.flush();
        bar.stepBy(page.entries().size());
      }
      return bar.getCurrent();
    } catch (CompletionException e) {
      Failure failure = Failure.from(e);
      throw new Failure(failure.exit(), "the export is incomplete: " + failure.getMessage());
    }
  }

  private static Json line(byte[] key, Entry<byte[]> entry) {
    Json line = new Json().withBytes("key", key).withBytes("value", entry.value());
    entry.expiresAt().ifPresent(time -> line.with("expiresAt", time.toString()));
    return line;
  }
}
