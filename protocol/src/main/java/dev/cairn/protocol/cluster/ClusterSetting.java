package dev.cairn.protocol.cluster;

import java.util.Map;

/** The settings of a whole cluster, which can be changed while it runs. */
public enum ClusterSetting {
  REPLICAS(Unit.COUNT, 3, 1, 7, "copies of each shard"),
  PD_REPLICAS(Unit.COUNT, 3, 1, 5, "members of the placement driver"),
  REPAIR_AFTER(
      Unit.MILLIS,
      300_000,
      1_000,
      365 * 86_400_000L,
      "how long a node is down before its replicas are rebuilt"),
  SNAPSHOT_RATE(
      Unit.BYTES, 20 << 20, 1 << 20, 1L << 40, "what a node may receive of snapshots each second"),
  MAX_MOVES(Unit.COUNT, 32, 1, 1_000, "moves under way in the whole cluster"),
  SHARD_SIZE(Unit.BYTES, 8L << 30, 1 << 20, 1L << 40, "the size past which a shard splits"),
  BALANCE(Unit.SWITCH, 1, 0, 1, "whether more is planned than repairs and drains"),
  HOT_ZONE(Unit.SWITCH, 1, 0, 1, "whether hot keys are served by several nodes"),
  HOT_READS(
      Unit.COUNT, 50_000, 10, 999_999_999, "requests a second from which a hot key is spread"),
  HOT_BYTES(
      Unit.BYTES, 4 << 20, 1 << 10, 1L << 40, "bytes a second from which a hot key is spread");

  /** What a setting's number stands for. A switch is 0 or 1. */
  public enum Unit {
    COUNT,
    MILLIS,
    BYTES,
    SWITCH
  }

  private final Unit unit;
  private final long byDefault;
  private final long min;
  private final long max;
  private final String meaning;

  ClusterSetting(Unit unit, long byDefault, long min, long max, String meaning) {
    this.unit = unit;
    this.byDefault = byDefault;
    this.min = min;
    this.max = max;
    this.meaning = meaning;
  }

  public Unit unit() {
    return unit;
  }

  public long min() {
    return min;
  }

  public long max() {
    return max;
  }

  public String meaning() {
    return meaning;
  }

  public boolean allows(long value) {
    return min <= value && value <= max;
  }

  /** Its value, given those that were set. */
  public long in(Map<ClusterSetting, Long> set) {
    return set.getOrDefault(this, byDefault);
  }
}
