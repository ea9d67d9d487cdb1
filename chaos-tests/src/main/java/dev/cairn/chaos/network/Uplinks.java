package dev.cairn.chaos.network;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What each node sends, to anyone. It can be held to a rate, as by a network card. Thread-safe. */
public final class Uplinks {
  private final Map<Integer, Long> sentBytes = new TreeMap<>();
  private final Map<Integer, Long> freeAtNanos = new HashMap<>();
  private long bytesToUnits;
  private double bytesPerSecond = Double.POSITIVE_INFINITY;

  public synchronized void cap(double perSecond) {
    bytesPerSecond = perSecond;
  }

  /** The bytes of each node since the last call. */
  public synchronized Map<Integer, Long> takeCounts() {
    Map<Integer, Long> counts = new TreeMap<>(sentBytes);
    sentBytes.clear();
    return counts;
  }

  public synchronized long bytesToUnits() {
    return bytesToUnits;
  }

  /** Queues a frame, and says when its last byte will have left. */
  synchronized long send(Frame frame) {
    long nowNanos = System.nanoTime();
    if (frame.from() == Frame.CLIENT) {
      return nowNanos;
    }
    sentBytes.merge(frame.from(), (long) frame.bytes().length, Long::sum);
    bytesToUnits += frame.isBetweenUnits() ? frame.bytes().length : 0;
    long waitNanos = Math.max(0, freeAtNanos.getOrDefault(frame.from(), nowNanos) - nowNanos);
    long doneNanos = nowNanos + waitNanos + (long) (1e9 * frame.bytes().length / bytesPerSecond);
    freeAtNanos.put(frame.from(), doneNanos);
    return doneNanos;
  }
}
