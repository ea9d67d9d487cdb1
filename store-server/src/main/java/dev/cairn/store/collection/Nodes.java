package dev.cairn.store.collection;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.command.Refused;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Overlay;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes of one collection's trees. What a command changes stays here until it is saved. */
final class Nodes {
  /** The ids below this are those of roots. */
  static final long FIRST_FREE_ID = 2;

  private final Map<Long, Node> changed = new HashMap<>();
  private final KeyCell cell;

  /** 0 while nothing is stored. */
  private final long life;

  private long nextId;
  private long changedBytes;

  Nodes(KeyCell cell, @Nullable Item item) {
    this.cell = cell;
    this.life = item == null ? 0 : item.life();
    this.nextId = item == null ? FIRST_FREE_ID : item.nextNode();
  }

  Node get(long id) {
    Node node = changed.get(id);
    if (node != null || life == 0) {
      return requireNonNullElse(node, Node.EMPTY);
    }
    step();
    byte[] stored = cell.keys.stored.get(address(life, id));
    if (stored
        == null) { // This replica alone may lack it, and must not go on with another result than
      // the others.
      throw cell.keys.isForReading()
          ? new Refused(Refusal.FAULT)
          : new IllegalStateException("a collection has lost a node");
    }
    return new Node(stored);
  }

  void step() {
    cell.keys.step();
  }

  void put(long id, Node node) {
    Node old = changed.put(id, node);
    changedBytes += node.stored().length - (old == null ? 0 : old.stored().length);
    if (changedBytes > Limits.MAX_BATCH_WRITTEN_BYTES) {
      throw new Refused(Refusal.WRITES_TOO_MUCH);
    }
  }

  void delete(long id) {
    put(id, Node.EMPTY);
  }

  long newId() {
    return nextId++;
  }

  long nextId() {
    return nextId;
  }

  boolean haveChanged() {
    return !changed.isEmpty();
  }

  void save(long inLife) {
    changed.forEach((id, node) ->
        cell.keys.stored.put(
            address(inLife, id), node.size() == 0 ? Overlay.ABSENT : node.stored()));
  }

  private Key address(long inLife, long id) {
    return cell.element(inLife, ByteBuffer.allocate(Long.BYTES).putLong(id).array());
  }
}
