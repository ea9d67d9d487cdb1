package dev.cairn.store.hot;

/** Amounts that fade. For one thread. */
final class Traffic {
  double reads;
  double writes;
  double bytes;

  /** The requests for a whole value that nodes received, each of which may stand for many reads. */
  double gets;

  double operations() {
    return reads + writes;
  }

  void add(double moreReads, double moreWrites, double moreBytes, double moreGets) {
    reads += moreReads;
    writes += moreWrites;
    bytes += moreBytes;
    gets += moreGets;
  }

  void scale(double factor) {
    reads *= factor;
    writes *= factor;
    bytes *= factor;
    gets *= factor;
  }
}
