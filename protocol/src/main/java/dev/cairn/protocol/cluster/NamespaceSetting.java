package dev.cairn.protocol.cluster;

import java.util.Map;

/** What can be set for a namespace. For each, 0 means none or off. */
public enum NamespaceSetting {
  /** Bytes of keys and values. */
  QUOTA,
  /** Operations a second. */
  MAX_OPS,
  /** Bytes of keys and values a second, written and read. */
  MAX_BYTES,
  READ_ONLY,
  /** Milliseconds for which its changes are kept. */
  CHANGES,

  /** Milliseconds for which a copy may answer without asking the leader. */
  MAX_STALENESS,

  /** Whether clients are to turn their local cache on for it. */
  LOCAL_CACHE,
  /** For a cache, the id of the durable namespace in which a change removes the cached key. */
  TIED_TO;

  /** Refuses values that a namespace of that engine cannot have. */
  public static void check(Map<NamespaceSetting, Long> settings, boolean cache) {
    if (settings.values().stream().anyMatch(value -> value < 0)) {
      throw new IllegalArgumentException("a namespace's limits cannot be negative");
    } else if (cache && settings.getOrDefault(CHANGES, 0L) != 0) {
      throw new IllegalArgumentException(
          "an mdb namespace can lose keys unannounced, and so keeps no change feed");
    }
  }
}
