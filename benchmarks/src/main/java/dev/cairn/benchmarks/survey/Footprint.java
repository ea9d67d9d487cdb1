package dev.cairn.benchmarks.survey;

import dev.cairn.benchmarks.micro.Index;
import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Popularity;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Text;
import dev.cairn.store.engine.Key;
import dev.cairn.store.mdb.Mdb;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** What an entry of each read cache costs in memory, and how well each chooses what to keep. */
final class Footprint {
  private static final Dataset DATA = new Dataset(5_000_000, 100);
  private static final int HELD = DATA.keys() / 10;
  private static final int ENTRY_BYTES = Index.key(DATA, 0).bytes().length + 100;
  private static final int READS = 10_000_000;

  private Footprint() {}

  static Table table() {
    Table table =
        new Table(
            "CACHE",
            "BYTES BEYOND KEY AND VALUE",
            "HITS AT ZIPF 0.99",
            "AT 1.22",
            "UNIFORM",
            "AT 0.99 BESIDE A SCAN");
    for (Index.Kind kind : List.of(Index.Kind.HOT_RING, Index.Kind.CAFFEINE)) {
      table.add(
          Text.word(kind),
          overheadBytes(kind),
          hits(kind, 0.99, false),
          hits(kind, 1.22, false),
          hits(kind, 0, false),
          hits(kind, 0.99, true));
    }
    return table;
  }

  private static long overheadBytes(Index.Kind kind) {
    long before = usedBytes();
    Index index = open(kind);
    IntStream.range(0, 2 * HELD).forEach(number -> read(index, number));
    try {
      return (usedBytes() - before) / HELD - ENTRY_BYTES;
    } finally {
      Reference.reachabilityFence(index);
    }
  }

  /** In the second half of the reads. A scan reads one other key, once, for each of them. */
  private static String hits(Index.Kind kind, double skew, boolean scan) {
    Index index = open(kind);
    Popularity popularity = Index.popularity(DATA.keys(), skew);
    Random random = new Random(1);
    long hits = 0;
    for (int i = 0; i < READS; i++) {
      hits += read(index, popularity.pick(random)) && i >= READS / 2 ? 1 : 0;
      if (scan) {
        read(index, DATA.keys() + i);
      }
    }
    return String.format(Locale.ROOT, "%.1f%%", 200.0 * (double) hits / READS);
  }

  private static Index open(Index.Kind kind) {
    return Index.of(kind, (long) HELD * (ENTRY_BYTES + Mdb.OVERHEAD_BYTES));
  }

  private static boolean read(Index index, int number) {
    Key key = Index.key(DATA, number);
    boolean hit = index.get().apply(key) != null;
    if (!hit) {
      index.fill().accept(key, DATA.value(number, 0));
    }
    return hit;
  }

  private static long usedBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
