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
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

@Command(
    name = "import",
    description = "Write the keys of a JSON Lines file, or of a Redis server.")
public final class ImportCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private DataOptions options;
  @Mixin private RedisOptions redis;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "Lines like {\"key\":\"k\",\"value\":\"v\"}, or - to read stdin.")
  private @Nullable Path file;

  public ImportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if ((file == null) == (redis.server == null)) {
      throw new Failure(Exit.BAD_INPUT, "give either a FILE or --from-redis");
    }
    try {
      if (file == null) {
        copyRedis();
      } else {
        copyFile(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void copyRedis() throws IOException {
    try (Cairn cairn = options.connect();
        Jedis source = redis.connect();
        ProgressBar bar = terminal.progressBesideOutput("Importing keys", Terminal.UNKNOWN)) {
      Upload upload = new Upload(options.open(cairn));
      RedisReader reader = new RedisReader(source, upload::add);
      reader.readAll(bar::stepTo);
      upload.finish();
      report(reader.copied(), "key");
      reader
          .leftOut()
          .ifPresent(words -> {
            throw new Failure(Exit.FAILED, words);
          });
    } catch (JedisException e) {
      throw new Failure(
          Exit.FAILED,
          "cannot read Redis at "
              + redis.server
              + ": "
              + e.getMessage()
              + "; an import can be repeated");
    }
  }

  private void report(long count, String noun) {
    terminal.println(
        options.json()
            ? new Json().with("imported", count)
            : "imported " + Text.count(count, noun));
  }

  private void copyFile(Path file) throws IOException {
    boolean fromStdin = file.toString().equals("-");
    long written;
    try (InputStream source = fromStdin ? terminal.in() : open(file);
        Cairn cairn = options.connect();
        InputStream in =
            terminal.progressOfReading(
                "Importing",
                source,
                !fromStdin && Files.isRegularFile(file) ? Files.size(file) : Terminal.UNKNOWN)) {
      written = copy(new RowReader(in), new Upload(options.open(cairn)));
    }
    report(written, "row");
  }

  private static InputStream open(Path file) {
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
      return rows.next(Fields::row);
    } catch (Failure | IOException e) {
      Failure failure = Failure.from(e);
      long written = upload.finish();
      String done =
          written == 0
              ? "nothing was written"
              : "wrote the " + Text.count(written, "row") + " before it and none after";
      throw new Failure(
          failure.exit(), failure.getMessage() + "; " + done + "; correct it and import again");
    }
  }
}
