package dev.cairn.store.collection;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.engine.Overlay;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A list. */
public final class Sequence extends Grove {
  public Sequence(KeyCell cell) {
    super(cell, KeyType.LIST);
  }

  /** Goes on while the visitor says so. */
  public void walk(Ranks ranks, boolean reversed, Predicate<byte[]> visitor) {
    ranked.walk(ranks, reversed, (leaf, entry) -> visitor.test(leaf.value(entry)));
  }

  public void forEach(Ranks ranks, boolean reversed, Consumer<byte[]> action) {
    walk(
        ranks,
        reversed,
        value -> {
          action.accept(value);
          return true;
        });
  }

  public void replace(Ranks ranks, List<byte[]> values) {
    List<Element> elements = new ArrayList<>(values.size());
    values.forEach(value -> elements.add(new Element(Overlay.ABSENT, value)));
    ranked.splice(ranks, elements);
  }

  public void remove(Ranks ranks) {
    ranked.splice(ranks, List.of());
  }

  /** Adds one after another, so at the front they end up reversed. */
  public void push(boolean front, List<byte[]> values) {
    List<byte[]> ordered = new ArrayList<>(values);
    if (front) {
      Collections.reverse(ordered);
    }
    replace(Ranks.at(front ? 0 : size()), ordered);
  }

  public void pop(boolean front, long count, Consumer<byte[]> action) {
    Ranks ranks = all().limit(0, count, !front);
    forEach(ranks, !front, action);
    remove(ranks);
  }
}
