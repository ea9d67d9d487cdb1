package dev.cairn.consensus.time;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The time that a leader stamps on log entries: the monotonic clock, anchored to the median of the
 * nodes' wall clocks, so that among three nodes one wrong clock changes nothing. A node that is
 * down keeps its say through its last reading. Thread-safe.
 */
public final class ClusterClock {
  private static final long UNSET = Long.MIN_VALUE;

  private final Clocks clocks;
  private final int readingsNeeded;

  // An offset is a time minus this node's monotonic clock, so it stays true as both advance.
  private final Map<Integer, Long> peerOffsets = new HashMap<>();
  private long peerAnchor = UNSET;
  private volatile long anchor = UNSET;

  /** A clock that trusts its own wall clock alone only if {@code alone}. */
  public ClusterClock(Clocks clocks, boolean alone) {
    this.clocks = clocks;
    this.readingsNeeded = alone ? 1 : 2;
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
    peerOffsets.put(node, wallMillis - atMonotonicMillis);
    if (clusterMillis != 0) {
      peerAnchor = clusterMillis - atMonotonicMillis;
    }
    adjust();
  }

  /** Anchors afresh, to this node's wall clock as it is now and to the peers' last readings. */
  public synchronized void adjust() {
    List<Long> offsets = new ArrayList<>(peerOffsets.values());
    offsets.add(clocks.wallMillis() - clocks.monotonicMillis());
    if (offsets.size() < readingsNeeded) {
      return;
    }
    // A tie goes to the time agreed so far, or else to the earlier side, which expires nothing.
    long agreed = anchor != UNSET ? anchor : peerAnchor;
    if (offsets.size() % 2 == 0 && agreed != UNSET) {
      offsets.add(agreed);
    }
    Collections.sort(offsets);
    anchor = offsets.get((offsets.size() - 1) / 2);
  }
}
