package dev.cairn.store.collection;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import org.jspecify.annotations.Nullable;

/** A collection that is kept in trees. It begins with its first element, and ends with its last. */
public abstract sealed class Grove permits Sequence, MemberSet {
  final Nodes nodes;

  /** Has every element once, in the order of their ranks. */
  final Tree ranked;

  private final KeyCell cell;
  private final KeyType type;
  private final @Nullable Item item;

  /** Of a cell that is missing or holds this type. */
  Grove(KeyCell cell, KeyType type) {
    this.cell = cell;
    this.type = type;
    this.item = cell.live();
    this.nodes = new Nodes(cell, item);
    this.ranked = new Tree(nodes, 0);
  }

  public final KeyType type() {
    return type;
  }

  public final long size() {
    return item != null && !nodes.haveChanged() ? item.elements() : ranked.root().elements();
  }

  public final boolean isEmpty() {
    return size() == 0;
  }

  public final Ranks all() {
    return new Ranks(0, size());
  }

  /** Stores what has changed. Nothing more may be done with it then. */
  public final void save() {
    if (!nodes.haveChanged()) {
      return;
    }
    Node root = ranked.root();
    if (root.size() > 0) {
      nodes.save(
          cell.arrive(version ->
                  requireNonNullElse(item, Item.empty(type, version))
                      .withTrees(version, root.elements(), root.bytes(), nodes.nextId()))
              .life());
    } else if (item != null) {
      nodes.save(item.life());
      cell.depart();
    }
  }
}
