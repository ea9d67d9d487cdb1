package dev.cairn.proxy.socket;

import static java.util.Comparator.comparingLong;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The sockets of one event loop, which owns this, and the memory that they share. */
public final class Sockets {
  /** Room for a largest request and a largest reply. */
  public static final long MIN_BYTES = 80 << 20;

  final Set<Wire> open = new HashSet<>();

  private final long limitBytes;
  private long heldBytes;

  public Sockets(long limitBytes) {
    this.limitBytes = Math.max(MIN_BYTES, limitBytes);
  }

  /** Has each socket closed once the commands that it has begun are answered. */
  public void drain() {
    List.copyOf(open).forEach(Wire::drain);
  }

  /** Whether every socket should keep to one command at a time. */
  boolean areCrowded() {
    return heldBytes > limitBytes / 2;
  }

  /** Past the limit, the socket that holds the most is closed. */
  void count(long moreBytes) {
    heldBytes += moreBytes;
    if (moreBytes > 0
        && heldBytes > limitBytes
        && open.stream().mapToLong(Wire::heldBytes).sum() > limitBytes / 2) {
      Collections.max(open, comparingLong(Wire::heldBytes)).close();
    }
  }
}
