package dev.cairn.client;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.net.Method;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Steers where a cluster keeps its data. Each call returns once the placement driver has logged it,
 * and {@link Admin#status} shows the work that follows. Calls are safe to repeat. They fail with
 * {@link CairnException}, whose reason is {@code NOT_FOUND} or {@code REFUSED} if the cluster
 * objects.
 */
public final class Placement {
  private final Cluster cluster;

  Placement(Cluster cluster) {
    this.cluster = cluster;
  }

  /** {@return what the placement driver is doing and would do next, and why} */
  public Outlook outlook() {
    return cluster.askAny(Outlook.METHOD, Method.NONE, false);
  }

  /** {@return the value of every setting of the cluster} */
  public Map<ClusterSetting, Long> settings() {
    ClusterMap map = cluster.currentMap();
    Map<ClusterSetting, Long> values = new EnumMap<>(ClusterSetting.class);
    Stream.of(ClusterSetting.values()).forEach(setting -> values.put(setting, map.get(setting)));
    return values;
  }

  /**
   * Changes a setting of the cluster.
   *
   * @param setting the setting
   * @param value in the setting's unit, and within its bounds
   */
  public void set(ClusterSetting setting, long value) {
    direct(new Directive.Configure(setting, value));
  }

  /**
   * Has a node's replicas moved to other nodes. Refused if too few nodes would be left for them.
   *
   * @param node its id
   */
  public void drain(int node) {
    direct(new Directive.SetState(node, NodeInfo.State.DRAINING));
  }

  /**
   * Ends a drain, so that the node is given replicas again.
   *
   * @param node its id
   */
  public void resume(int node) {
    direct(new Directive.SetState(node, NodeInfo.State.ACTIVE));
  }

  /**
   * Takes a node out for good, and has what it held rebuilt at once. Refused if a group would be
   * left without a majority that is up.
   *
   * @param node its id
   */
  public void remove(int node) {
    direct(new Directive.SetState(node, NodeInfo.State.REMOVED));
  }

  /**
   * Splits the shard that holds a slot, unless it begins there.
   *
   * @param slot the first slot of the new shard
   */
  public void splitAt(int slot) {
    direct(new Directive.SplitAt(slot));
  }

  /**
   * Moves a replica.
   *
   * @param shard a shard's id, or {@link ClusterMap#DRIVER_GROUP}
   * @param from a node that has a replica of it
   * @param to a node that has none
   */
  public void move(int shard, int from, int to) {
    direct(new Directive.MoveReplica(shard, from, to));
  }

  /**
   * Hands over a leadership.
   *
   * @param shard a shard's id, or {@link ClusterMap#DRIVER_GROUP}
   * @param to a node that has a replica of it
   */
  public void transferLeader(int shard, int to) {
    direct(new Directive.TransferLeader(shard, to));
  }

  /**
   * Rebuilds a shard that has lost its majority for good. Writes that the survivor lacks are lost.
   *
   * @param shard its id
   * @param survivor the node whose replica is kept, or 0 to start empty if none is left
   */
  public void recover(int shard, int survivor) {
    direct(new Directive.Recover(shard, survivor));
  }

  /**
   * Raises the cluster's feature level, for good. Refused unless every node is up and supports it.
   *
   * @param level the level to be at, at least
   */
  public void upgrade(int level) {
    direct(new Directive.Upgrade(level));
    if (cluster.currentMap().level() < level) {
      throw new CairnException(CairnException.Reason.REFUSED, "a node has joined meanwhile");
    }
  }

  private void direct(Directive directive) {
    Directive.Ruling ruling = cluster.askAny(Directive.METHOD, directive, true);
    if (ruling.kind() != Directive.Ruling.Kind.ACCEPTED) {
      throw new CairnException(
          ruling.kind() == Directive.Ruling.Kind.NOT_FOUND
              ? CairnException.Reason.NOT_FOUND
              : CairnException.Reason.REFUSED,
          ruling.reason());
    }
  }
}
