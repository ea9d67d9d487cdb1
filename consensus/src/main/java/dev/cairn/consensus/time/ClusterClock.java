package dev.cairn.consensus.time;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * The time that a leader stamps on log entries: the monotonic clock, anchored to the median of the
 * nodes' wall clocks, so that among three nodes one wrong clock changes nothing. A node that is
 * down counts as agreeing with the time so far. Thread-safe.
 */
public final class ClusterClock {
  private static final long UNSET = Long.MIN_VALUE;
  private static final long FRESH_MILLIS = 3_000;

  /** How far apart two clocks may be and still vouch for each other. */
  private static final long AGREEMENT_MILLIS = 500;

  /** An offset is a time minus this node's monotonic clock, so it stays true as both advance. */
  private record Reading(long offset, long atMillis) {}

  private final Clocks clocks;
  private final IntSupplier nodes;
  private final long waitUntilMillis;
  private final Map<Integer, Reading> readings = new HashMap<>();
  private long peerAnchor = UNSET;
  private volatile long anchor = UNSET;

  /**
   * The clock of a node in a cluster of so many nodes.
   *
   * @param selfSufficient whether it needs no other node to serve, and so waits only briefly for
   *     one
   */
  public ClusterClock(Clocks clocks, IntSupplier nodes, boolean selfSufficient) {
    this.waitUntilMillis =
        selfSufficient ? clocks.monotonicMillis() + FRESH_MILLIS : Long.MAX_VALUE;
    this.clocks = clocks;
    this.nodes = nodes;
    adjust();
  }

  /** Whether enough nodes have been heard for {@link #nowMillis} to be trusted. */
  public boolean isAnchored() {
    return anchor != UNSET;
  }

  /** The cluster's time, or the wall clock until anchored. It may step back a little. */
  public long nowMillis() {
    long offset = anchor;
    return offset == UNSET ? clocks.wallMillis() : clocks.monotonicMillis() + offset;
  }

  /**
   * Takes in a peer's clocks.
   *
   * @param clusterMillis the peer's cluster time, or 0 if it is not anchored
   * @param atMonotonicMillis this node's monotonic clock when the peer read its own
   */
  public synchronized void hear(
      int node, long wallMillis, long clusterMillis, long atMonotonicMillis) {
    readings.put(node, new Reading(wallMillis - atMonotonicMillis, atMonotonicMillis));
    if (clusterMillis != 0) {
      peerAnchor = clusterMillis - atMonotonicMillis;
    }
    adjust();
  }

  /** Anchors afresh, to this node's wall clock as it is now and to the peers' recent readings. */
  public synchronized void adjust() {
    long now = clocks.monotonicMillis();
    readings.values().removeIf(reading -> now - reading.atMillis > FRESH_MILLIS);
    List<Long> offsets = new ArrayList<>(List.of(clocks.wallMillis() - now));
    readings.values().forEach(reading -> offsets.add(reading.offset));
    int voices = nodes.getAsInt();
    long agreed = anchor != UNSET ? anchor : peerAnchor;
    if (agreed != UNSET) {
      // It speaks for the nodes that are down, and breaks a tie.
      while (offsets.size() < voices || offsets.size() % 2 == 0) {
        offsets.add(agreed);
      }
    } else if (offsets.size() < Math.min(voices, 3)
        && !isPairInAgreement(offsets)
        && now < waitUntilMillis) {
      return; // Nothing says which clock is wrong, and either mistake would expire keys early.
    }
    Collections.sort(offsets);
    anchor = offsets.get((offsets.size() - 1) / 2);
  }

  private static boolean isPairInAgreement(List<Long> offsets) {
    return offsets.size() == 2 && Math.abs(offsets.get(0) - offsets.get(1)) <= AGREEMENT_MILLIS;
  }
}
