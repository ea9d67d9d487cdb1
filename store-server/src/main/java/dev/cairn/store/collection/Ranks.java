package dev.cairn.store.collection;

/** The places from {@code from} up to, but without, {@code to}. */
public record Ranks(long from, long to) {
  public static final Ranks NONE = at(0);

  public Ranks {
    to = Math.max(from, to);
  }

  /** The gap before a place. */
  public static Ranks at(long rank) {
    return new Ranks(rank, rank);
  }

  public static Ranks of(long rank) {
    return new Ranks(rank, rank + 1);
  }

  /** Those that exist between two indexes, both included, which if negative count from the end. */
  public static Ranks between(long first, long last, long size) {
    long from = Math.min(size, first < 0 ? Math.max(0, size + first) : first);
    return new Ranks(from, Math.min(size - 1, last < 0 ? size + last : last) + 1);
  }

  public long size() {
    return to - from;
  }

  /** Up to so many from one end, after passing over some. */
  public Ranks limit(long offset, long count, boolean fromEnd) {
    long passed = Math.min(offset, size());
    long taken = Math.min(count, size() - passed);
    return fromEnd
        ? new Ranks(to - passed - taken, to - passed)
        : new Ranks(from + passed, from + passed + taken);
  }
}
