package dev.cairn.pd.records;

import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * All that the placement driver's group replicates.
 *
 * @param creators the id of the request that made each namespace, by name
 * @param lastShard the highest id that any shard has been promised
 */
public record Records(
    @Tag(1) long appliedIndex,
    @Tag(2) Roster roster,
    @Tag(4) Map<String, Long> creators,
    @Tag(5) int lastShard) {

  static final MessageType<Records> TYPE = MessageType.of(Records.class);

  /**
   * The records of a new group, which give out no number that the map has, nor the next {@code
   * gap}.
   */
  public static Records founding(Roster roster, int gap) {
    ClusterMap map = roster.map();
    return new Records(
        1,
        new Roster(
            map,
            roster.nodesByDisk(),
            gap + Math.max(roster.lastNode(), highest(map.nodes(), NodeInfo::id))),
        Map.of(),
        gap + highest(map.shards(), ShardInfo::id));
  }

  /** What a new member has until its first snapshot. */
  static Records blank(ClusterMap map) {
    return new Records(0, new Roster(map, Map.of(), 0), Map.of(), 0);
  }

  public ClusterMap map() {
    return roster.map();
  }

  /** The records after an entry. Their map has a new version if it has changed. */
  public Records after(Change change, long index) {
    Records next = change.applyTo(this).at(index);
    ClusterMap map = next.map();
    return map.equals(map())
        ? next
        : next.with(map.withIdentity(map.clusterId(), map.version() + 1));
  }

  Records with(Roster changed) {
    return new Records(appliedIndex, changed, creators, lastShard);
  }

  Records with(ClusterMap changed) {
    return with(roster.with(changed));
  }

  Records withLastShard(int id) {
    return new Records(appliedIndex, roster, creators, id);
  }

  Records at(long index) {
    return new Records(index, roster, creators, lastShard);
  }

  private static <T> int highest(List<T> items, ToIntFunction<T> number) {
    return items.stream().mapToInt(number).max().orElse(0);
  }
}
