package dev.cairn.cli.backup;

import dev.cairn.cli.terminal.PrivateFiles;
import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One file of a backup: what one shard had of one namespace. It is a row of pages, each behind its
 * length (4 bytes) and its CRC32C (4).
 *
 * @param checksum the CRC32C of all those headers, so that no page can be lost, repeated or swapped
 */
record Part(
    @Tag(1) int namespace,
    @Tag(2) int firstSlot,
    @Tag(3) long bytes,
    @Tag(4) long keys,
    @Tag(5) long checksum) {
  private static final MessageType<Backups.Page> PAGE = MessageType.of(Backups.Page.class);
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  /** Writes the file of one part. For one thread. */
  static final class Writer implements AutoCloseable {
    private final CRC32C headers = new CRC32C();
    private final Path file;
    private final int namespace;
    private final int firstSlot;
    private @Nullable FileChannel out;
    private long keys;

    Writer(Path directory, int namespace, int firstSlot) {
      this.file = fileOf(directory, namespace, firstSlot);
      this.namespace = namespace;
      this.firstSlot = firstSlot;
    }

    /** Gives the bytes that it took. */
    int add(Backups.Page page) {
      byte[] encoded = PAGE.encode(page);
      byte[] header =
          ByteBuffer.allocate(HEADER_BYTES)
              .putInt(encoded.length)
              .putInt(checksum(encoded))
              .array();
      try {
        out = out == null ? PrivateFiles.create(file) : out;
        OutputStream stream = Channels.newOutputStream(out);
        stream.write(header);
        stream.write(encoded);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      headers.update(header);
      keys += page.keys();
      return header.length + encoded.length;
    }

    /** Makes it durable. With no page there is no part. */
    Optional<Part> finish() throws IOException {
      if (out == null) {
        return Optional.empty();
      }
      out.force(true);
      return Optional.of(new Part(namespace, firstSlot, out.size(), keys, headers.getValue()));
    }

    @Override
    public void close() throws IOException {
      if (out != null) {
        out.close();
      }
    }
  }

  /** Reads the whole file, and fails if it is not as it was written. */
  void verify(Path directory, IntConsumer progress) {
    scan(directory, page -> progress.accept(HEADER_BYTES + page.length));
  }

  /** Likewise, and hands on each page once its own checksum has passed. */
  void read(Path directory, Consumer<Backups.Page> taker, IntConsumer progress) {
    scan(
        directory,
        page -> {
          taker.accept(PAGE.decode(page));
          progress.accept(HEADER_BYTES + page.length);
        });
  }

  static Path fileOf(Path directory, int namespace, int firstSlot) {
    return directory.resolve("%d-%d.pages".formatted(namespace, firstSlot));
  }

  private void scan(Path directory, Consumer<byte[]> taker) {
    Path file = fileOf(directory, namespace, firstSlot);
    if (!Files.isRegularFile(file)) {
      throw Manifest.damaged(file, "is missing");
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) != bytes) {
        throw Manifest.damaged(file, "has " + Files.size(file) + " bytes in place of " + bytes);
      }
      CRC32C headers = new CRC32C();
      for (byte[] header = in.readNBytes(HEADER_BYTES);
          header.length == HEADER_BYTES;
          header = in.readNBytes(HEADER_BYTES)) {
        ByteBuffer fields = ByteBuffer.wrap(header);
        byte[] page = new byte[Math.max(0, Math.min(fields.getInt(), Limits.MAX_REQUEST_BYTES))];
        if (in.readNBytes(page, 0, page.length) < page.length
            || checksum(page) != fields.getInt()) {
          throw Manifest.damaged(file, "fails its checksum");
        }
        headers.update(header);
        taker.accept(page);
      }
      if (headers.getValue() != checksum) {
        throw Manifest.damaged(file, "fails its checksum");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int checksum(byte[] page) {
    CRC32C crc = new CRC32C();
    crc.update(page);
    return (int) crc.getValue();
  }
}
