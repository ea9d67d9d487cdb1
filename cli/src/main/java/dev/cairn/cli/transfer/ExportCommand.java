package dev.cairn.cli.transfer;

import dev.cairn.cli.options.DataOptions;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.client.Page;
import dev.cairn.client.Range;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Save every key that is not hidden as JSON Lines.")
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
      Namespace<byte[], byte[]> keys = options.open(cairn);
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

  private long save(Namespace<byte[], byte[]> keys) {
    try (OutputStream out = Files.newOutputStream(file)) {
      return copy(keys, terminal.redirectedTo(out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes each page while the next is on its way. */
  public static long copy(Namespace<byte[], byte[]> keys, Terminal target) {
    try (ProgressBar bar = target.progressBesideOutput("Exporting keys", Terminal.UNKNOWN)) {
      Optional<CompletableFuture<Page<byte[], byte[]>>> next =
          Optional.of(keys.async().scan(EVERYTHING));
      while (next.isPresent()) {
        Page<byte[], byte[]> page = next.get().join();
        next = page.cursor().map(EVERYTHING::from).map(keys.async()::scan);
        page.entries()
            .forEach(found ->
                target.println(
                    line(new Json().withBytes("key", found.getKey()), found.getValue())));
        page.parents().forEach(parent -> copyParent(parent, keys, target));
        target.flush();
        bar.stepBy((long) page.entries().size() + page.parents().size());
      }
      return bar.getCurrent();
    } catch (CompletionException | CairnException e) {
      Failure failure = Failure.from(e);
      throw new Failure(failure.exit(), "the export is incomplete: " + failure.getMessage());
    }
  }

  /** The key's own expiry comes last, as the key exists only once it has an element. */
  private static void copyParent(
      Page.Parent<byte[]> parent, Namespace<byte[], byte[]> keys, Terminal target) {
    byte[] key = parent.key();
    Supplier<Json> name =
        () -> new Json().withBytes("key", key).with("type", parent.type().label());
    try {
      elements(parent, keys, name).forEach(target::println);
      parent
          .expiresAt()
          .ifPresent(time -> target.println(name.get().with("expiresAt", time.toString())));
    } catch (CairnException e) {
      if (e.reason() != CairnException.Reason.INVALID) {
        throw e;
      }
      copyRetyped(key, keys, target);
    }
  }

  /**
   * A value replaces a collection in one step. Any other type is a key that was created meanwhile.
   */
  private static void copyRetyped(byte[] key, Namespace<byte[], byte[]> keys, Terminal target) {
    try {
      keys.get(key)
          .ifPresent(entry -> target.println(line(new Json().withBytes("key", key), entry)));
    } catch (CairnException e) {
      if (e.reason() != CairnException.Reason.INVALID) {
        throw e;
      }
    }
  }

  private static Stream<Json> elements(
      Page.Parent<byte[]> parent, Namespace<byte[], byte[]> keys, Supplier<Json> name) {
    byte[] key = parent.key();
    AtomicLong index = new AtomicLong();
    return switch (parent.type()) {
      case LIST ->
          keys.list(key).stream()
              .map(value ->
                  name.get().with("index", index.getAndIncrement()).withBytes("value", value));
      case SET -> keys.set(key).stream().map(member -> name.get().withBytes("value", member));
      case ZSET ->
          keys.sortedSet(key).stream()
              .map(
                  each -> name.get().withBytes("value", each.member()).with("score", each.score()));
      default ->
          keys.subKeys(key).stream(Range.all())
              .map(found -> line(name.get().withBytes("subKey", found.getKey()), found.getValue()));
    };
  }

  private static Json line(Json name, Entry<byte[]> entry) {
    Json line = name.withBytes("value", entry.value());
    entry.expiresAt().ifPresent(time -> line.with("expiresAt", time.toString()));
    return line;
  }
}
