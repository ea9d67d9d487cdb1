package dev.cairn.store.engine;

/** The keys from {@code from} up to, but without, {@code before}. */
public record Span(Key from, Key before) {
  public boolean contains(Key key) {
    return from.compareTo(key) <= 0 && key.compareTo(before) < 0;
  }
}
