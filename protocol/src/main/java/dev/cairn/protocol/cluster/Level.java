package dev.cairn.protocol.cluster;

/**
 * Feature levels. A cluster logs, stores and sends only what its level has, so that every node
 * understands it, even one that is taken back to an earlier version.
 */
public final class Level {
  public static final int FIRST = 1;

  /** Data that comes in its stored form: through links between units, and from backups. */
  public static final int COPYING = 2;

  /** The highest that this version supports. */
  public static final int LATEST = COPYING;

  private Level() {}

  /** Words for a node that cannot be in a cluster. */
  public static String tooHigh(int cluster, int supported) {
    return "the cluster is at feature level "
        + cluster
        + ", and this node supports only up to "
        + supported
        + "; run a newer version of Cairn, or raise --max-level";
  }

  /** Words for a feature that a cluster cannot use yet. */
  public static String tooLow(int cluster, int needed) {
    return "that needs feature level "
        + needed
        + ", and the cluster is at "
        + cluster
        + "; see 'cairn upgrade'";
  }
}
