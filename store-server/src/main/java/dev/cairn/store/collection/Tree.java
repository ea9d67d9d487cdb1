package dev.cairn.store.collection;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A B+ tree that counts, so that an element is found by its key or by its rank in a few steps. A
 * list leaves the keys empty.
 *
 * <p>Its nodes are read by id alone. So they come from the cache, a command sees the writes before
 * it with no iterator, and the deleted head of a queue leaves no tombstones to step over.
 */
final class Tree {
  /** Says whether to go on. */
  interface Visitor {
    boolean visit(Node leaf, int entry);
  }

  private final Nodes nodes;
  private final long root;

  Tree(Nodes nodes, long root) {
    this.nodes = nodes;
    this.root = root;
  }

  Node root() {
    return nodes.get(root);
  }

  /** As {@link Arrays#binarySearch(int[], int)}. */
  long search(byte[] key) {
    long before = 0;
    Node node = root();
    while (node.height() > 0) {
      int child = childFor(node, key);
      for (int i = 0; i < child; i++) {
        before += node.elementsUnder(i);
      }
      node = nodes.get(node.child(child));
    }
    int found = node.search(key);
    return found < 0 ? found - before : found + before;
  }

  /** The number of lower keys. */
  long rank(byte[] key) {
    long found = search(key);
    return found < 0 ? -found - 1 : found;
  }

  byte @Nullable [] find(byte[] key) {
    Node node = root();
    while (node.height() > 0) {
      node = nodes.get(node.child(childFor(node, key)));
    }
    int found = node.search(key);
    return found < 0 ? null : node.value(found);
  }

  void walk(Ranks ranks, boolean reversed, Visitor visitor) {
    if (ranks.size() > 0) {
      walk(root(), ranks.from(), ranks.to(), reversed, visitor);
    }
  }

  private boolean walk(Node node, long from, long to, boolean reversed, Visitor visitor) {
    boolean leaf = node.height() == 0;
    long edge = reversed ? node.elements() : 0;
    for (int step = 0; step < node.size() && (reversed ? edge > from : edge < to); step++) {
      int i = reversed ? node.size() - 1 - step : step;
      long count = leaf ? 1 : node.elementsUnder(i);
      long start = reversed ? edge - count : edge;
      if (start < to
          && start + count > from
          && !(leaf
              ? visit(visitor, node, i)
              : walk(nodes.get(node.child(i)), from - start, to - start, reversed, visitor))) {
        return false;
      }
      edge += reversed ? -count : count;
    }
    return true;
  }

  private boolean visit(Visitor visitor, Node leaf, int entry) {
    nodes.step();
    return visitor.visit(leaf, entry);
  }

  /** Puts elements in place of some. The caller sees to it that keys stay in order. */
  void splice(Ranks ranks, List<Element> added) {
    if (ranks.size() == 0 && added.isEmpty()) {
      return;
    }
    Node top = splice(root(), ranks.from(), ranks.to(), added);
    for (List<Node> pieces = top.split(); pieces.size() > 1; pieces = top.split()) {
      top = store(top.height() + 1, pieces, new ArrayDeque<>());
    }
    while (top.height() > 0 && top.size() == 1) {
      long only = top.child(0);
      top = nodes.get(only);
      nodes.delete(only);
    }
    nodes.put(root, top);
  }

  /** Gives the node as it is to be, which may be empty or far too large. */
  private Node splice(Node node, long from, long to, List<Element> added) {
    if (node.height() == 0) {
      return node.replace((int) from, (int) to, Node.of(0, added));
    }
    int first = 0;
    long start = 0;
    while (first < node.size() - 1 && start + node.elementsUnder(first) <= from) {
      start += node.elementsUnder(first++);
    }
    Deque<Long> ids = new ArrayDeque<>(List.of(node.child(first)));
    Node merged =
        splice(
            nodes.get(node.child(first)),
            from - start,
            Math.min(to - start, node.elementsUnder(first)),
            added);
    int end = first + 1;
    for (start += node.elementsUnder(first); start < to; start += node.elementsUnder(end++)) {
      if (start + node.elementsUnder(end) <= to) {
        drop(node, end);
      } else {
        ids.add(node.child(end));
        merged = merged.then(splice(nodes.get(node.child(end)), 0, to - start, List.of()));
      }
    }
    int neighbour = end < node.size() ? end : first - 1;
    if (to > from && neighbour >= 0 && canAbsorb(merged, node, neighbour)) {
      Node other = nodes.get(node.child(neighbour));
      ids.add(node.child(neighbour));
      merged = neighbour == end ? merged.then(other) : other.then(merged);
      first = Math.min(first, neighbour);
      end = Math.max(end, neighbour + 1);
    }
    return node.replace(first, end, store(node.height(), merged.split(), ids));
  }

  /** Whether a child has shrunk so far that it should join a neighbour, which is no huge leaf. */
  private static boolean canAbsorb(Node child, Node parent, int neighbour) {
    return child.size() > 0
        && (child.stored().length < Node.FULL_BYTES / 4
            || (child.height() > 0 && child.size() == 1))
        && (child.height() > 0 || parent.bytesUnder(neighbour) <= Node.FULL_BYTES);
  }

  /** Stores children under the ids that they had or new ones, and gives their entries. */
  private Node store(int parentHeight, List<Node> children, Deque<Long> ids) {
    List<Element> entries = new ArrayList<>(children.size());
    for (Node child : children) {
      long id = ids.isEmpty() ? nodes.newId() : ids.remove();
      nodes.put(id, child);
      entries.add(child.summary(id));
    }
    ids.forEach(nodes::delete);
    return Node.of(parentHeight, entries);
  }

  /** Deletes all under an entry, without reading a leaf. */
  private void drop(Node parent, int entry) {
    if (parent.height() > 1) {
      Node child = nodes.get(parent.child(entry));
      for (int i = 0; i < child.size(); i++) {
        drop(child, i);
      }
    }
    nodes.delete(parent.child(entry));
  }

  private static int childFor(Node node, byte[] key) {
    int found = node.search(key);
    return found >= 0 ? found : Math.max(0, -found - 2);
  }
}
