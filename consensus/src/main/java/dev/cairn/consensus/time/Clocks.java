package dev.cairn.consensus.time;

/** The machine's clocks. */
public interface Clocks {
  Clocks SYSTEM =
      new Clocks() {
        @Override
        public long monotonicNanos() {
          return System.nanoTime();
        }

        @Override
        public long wallMillis() {
          return System.currentTimeMillis();
        }
      };

  /** Never jumps, but may stand still while the machine is suspended. */
  long monotonicNanos();

  /** May jump either way. */
  long wallMillis();

  default long monotonicMillis() {
    return Math.floorDiv(monotonicNanos(), 1_000_000);
  }
}
