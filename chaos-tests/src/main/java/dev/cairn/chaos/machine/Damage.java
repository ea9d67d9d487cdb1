package dev.cairn.chaos.machine;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Harms the files of a node that is not running. */
public final class Damage {
  /** Where a node keeps what it cannot do without. */
  public enum Target {
    LOG("log"),
    DATA("store/ldb");

    private final String directory;

    Target(String directory) {
      this.directory = directory;
    }
  }

  private static final Pattern VITAL = Pattern.compile("\\d+\\.(log|sst)|MANIFEST-\\d+");

  private Damage() {}

  /** Flips a bit in one file or cuts it short, and says what it did. */
  public static String inflict(
      Path dataDir, Target target, boolean truncate, RandomGenerator random) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(dataDir.resolve(target.directory))) {
      files =
          all.filter(file ->
                  VITAL.matcher(String.valueOf(file.getFileName())).matches()
                      && file.toFile().length() > 0)
              .sorted()
              .toList();
    }
    Path victim = files.get(random.nextInt(files.size()));
    try (RandomAccessFile file = new RandomAccessFile(victim.toFile(), "rw")) {
      long at = random.nextLong(file.length());
      if (truncate) {
        file.setLength(at);
      } else {
        file.seek(at);
        int old = file.read();
        file.seek(at);
        file.write(old ^ (1 << random.nextInt(Byte.SIZE)));
      }
      return (truncate ? "cut " : "flipped a bit in ")
          + dataDir.relativize(victim)
          + " at byte "
          + at;
    }
  }
}
