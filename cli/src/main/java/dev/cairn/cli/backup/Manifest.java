package dev.cairn.cli.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.PrivateFiles;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.protocol.wire.Sha256;
import io.protostuff.Tag;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a backup holds. Its file is written last, so a backup that has one is complete.
 *
 * @param map with the namespaces, users and settings
 * @param points where in its log each shard was
 */
record Manifest(
    @Tag(1) ClusterMap map, @Tag(2) List<Backups.Point> points, @Tag(3) List<Part> parts) {
  static final String FILE = "MANIFEST";
  static final int FORMAT = 1;

  private static final MessageType<Manifest> TYPE = MessageType.of(Manifest.class);
  private static final Pattern HEADER = Pattern.compile("cairn-backup ([0-9]{1,9}) ?([0-9a-f]*)\n");

  /** The highest version that had been given. */
  long version() {
    return points.stream().mapToLong(Backups.Point::version).max().orElse(0);
  }

  void writeTo(Path directory) throws IOException {
    byte[] body = TYPE.encode(this);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(Text.bytes("cairn-backup " + FORMAT + " " + digest(body) + "\n"));
    file.write(body);
    PrivateFiles.replace(directory.resolve(FILE), file.toByteArray());
  }

  static Manifest readFrom(Path directory) throws IOException {
    Path file = directory.resolve(FILE);
    if (!Files.isRegularFile(file)) {
      throw new Failure(
          Exit.BAD_INPUT, directory + " is no backup, or an incomplete one: it has no " + FILE);
    }
    byte[] bytes = Files.readAllBytes(file);
    Matcher header = HEADER.matcher(new String(bytes, ISO_8859_1));
    if (!header.lookingAt()) {
      throw damaged(file, "does not begin as a manifest does");
    } else if (Integer.parseInt(header.group(1)) != FORMAT) {
      throw new Failure(
          Exit.BAD_INPUT,
          "the backup has format "
              + header.group(1)
              + ", and this version of Cairn reads only format "
              + FORMAT
              + "; restore it with a newer one");
    }
    byte[] body = Arrays.copyOfRange(bytes, header.end(), bytes.length);
    if (!digest(body).equals(header.group(2))) {
      throw damaged(file, "fails its checksum");
    }
    return TYPE.decode(body);
  }

  static Failure damaged(Path file, String how) {
    return new Failure(
        Exit.BAD_INPUT, "the backup is damaged: " + file + " " + how + "; use another copy of it");
  }

  private static String digest(byte[] body) {
    return HexFormat.of().formatHex(Sha256.create().digest(body));
  }
}
