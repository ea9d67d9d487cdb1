package dev.cairn.store.engine;

/** The keys from {@code from} up to, but without, {@code before}. */
public record Span(Key from, Key before) {
  static Span startingWith(byte first) {
    return new Span(new Key(new byte[] {first}), new Key(new byte[] {(byte) (first + 1)}));
  }

  public boolean contains(Key key) {
    return from.compareTo(key) <= 0 && key.compareTo(before) < 0;
  }
}
