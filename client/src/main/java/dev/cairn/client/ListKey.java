package dev.cairn.client;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.Verb;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A key that holds a list, which exists while it has an element. Thread-safe. Each call but {@link
 * #stream} is atomic. Indexes count from 0, or if negative from -1 at the end. If the key holds
 * another type, calls fail as {@code INVALID}.
 *
 * @param <V> the type of elements
 */
public final class ListKey<V> {
  private final Statements<V> key;

  ListKey(Statements<V> key) {
    this.key = key;
  }

  /** {@return the number of elements} */
  public long size() {
    return key.number(Verb.LLEN);
  }

  /**
   * Adds to the front.
   *
   * @param element the element
   * @return the new size
   */
  public long addFirst(V element) {
    return key.number(Verb.LPUSH, key.encode(element));
  }

  /**
   * Adds to the end.
   *
   * @param element the element
   * @return the new size
   */
  public long addLast(V element) {
    return key.number(Verb.RPUSH, key.encode(element));
  }

  /**
   * Adds several to the end.
   *
   * @param elements in their order
   * @return the new size
   */
  public long addAll(Collection<? extends V> elements) {
    return key.conduit().await(adding(elements));
  }

  /**
   * As {@link #addAll}, in the manner of {@link AsyncKeyMap}.
   *
   * @param elements in their order
   * @return the new size
   */
  public CompletableFuture<Long> addAllAsync(Collection<? extends V> elements) {
    return key.conduit().submit(adding(elements));
  }

  /** {@return the first element, which is removed, or empty if there is none} */
  public Optional<V> pollFirst() {
    return key.element(Verb.LPOP);
  }

  /** {@return the last element, which is removed, or empty if there is none} */
  public Optional<V> pollLast() {
    return key.element(Verb.RPOP);
  }

  /**
   * Reads an element.
   *
   * @param index its place
   * @return it, or empty past the end
   */
  public Optional<V> get(long index) {
    return key.element(Verb.LINDEX, index);
  }

  /**
   * Replaces an element, and fails as {@code INVALID} if there is none.
   *
   * @param index its place
   * @param element the new one
   */
  public void set(long index, V element) {
    key.run(Verb.LSET, RespReader::line, index, key.encode(element));
  }

  /**
   * Reads up to 32 MiB of elements.
   *
   * @param first the index of the first
   * @param last that of the last, which is included
   * @return those that exist
   */
  public List<V> range(long first, long last) {
    return key.run(Verb.LRANGE, reply -> reply.list(1, key::decode), first, last);
  }

  /**
   * Removes all but a range.
   *
   * @param first the index of the first to keep
   * @param last that of the last to keep
   */
  public void trim(long first, long last) {
    key.run(Verb.LTRIM, RespReader::line, first, last);
  }

  /**
   * {@return every element, read in pages by index, which a change of the list meanwhile shifts}
   */
  public Stream<V> stream() {
    return Stream.iterate(
            page(0, Statements.PAGE),
            Objects::nonNull,
            page ->
                page.elements.size() < page.asked
                    ? null
                    : page(page.first + page.asked, Math.min(Statements.PAGE, 2 * page.asked)))
        .flatMap(page -> page.elements.stream());
  }

  private Request<Long> adding(Collection<? extends V> elements) {
    return key.onKey(
        elements.isEmpty() ? Verb.LLEN : Verb.RPUSH, RespReader::number, key.encodeAll(elements));
  }

  private record Slice<V>(long first, int asked, List<V> elements) {}

  private Slice<V> page(long first, int size) {
    try {
      return new Slice<>(first, size, range(first, first + size - 1));
    } catch (CairnException e) {
      if (!Refusal.ANSWERS_TOO_MUCH.message().equals(e.getMessage())) {
        throw e;
      }
      return page(first, Math.max(1, size / 4));
    }
  }
}
