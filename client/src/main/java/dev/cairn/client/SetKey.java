package dev.cairn.client;

import dev.cairn.protocol.resp.Verb;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A key that holds a set, which exists while it has a member. Thread-safe. Each call but {@link
 * #stream} is atomic. Members are compared by their bytes, of which each has up to 8 KiB. If the
 * key holds another type, calls fail as {@code INVALID}.
 *
 * @param <V> the type of members
 */
public final class SetKey<V> {
  private final Statements<V> key;

  SetKey(Statements<V> key) {
    this.key = key;
  }

  /** {@return the number of members} */
  public long size() {
    return key.number(Verb.SCARD);
  }

  /**
   * Adds a member.
   *
   * @param member the member
   * @return whether it is new
   */
  public boolean add(V member) {
    return key.number(Verb.SADD, key.encode(member)) == 1;
  }

  /**
   * Adds several members.
   *
   * @param members the members
   * @return how many are new
   */
  public long addAll(Collection<? extends V> members) {
    return key.conduit().await(key.adding(Verb.SADD, key.encodeAll(members)));
  }

  /**
   * As {@link #addAll}, in the manner of {@link AsyncKeyMap}.
   *
   * @param members the members
   * @return how many are new
   */
  public CompletableFuture<Long> addAllAsync(Collection<? extends V> members) {
    return key.conduit().submit(key.adding(Verb.SADD, key.encodeAll(members)));
  }

  /**
   * Removes a member.
   *
   * @param member the member
   * @return whether it was there
   */
  public boolean remove(V member) {
    return key.number(Verb.SREM, key.encode(member)) == 1;
  }

  /**
   * Looks for a member.
   *
   * @param member the member
   * @return whether it is there
   */
  public boolean contains(V member) {
    return key.number(Verb.SISMEMBER, key.encode(member)) == 1;
  }

  /** {@return a member chosen by chance, which is removed, or empty if there is none} */
  public Optional<V> poll() {
    return key.element(Verb.SPOP);
  }

  /**
   * {@return the members in the order of their bytes, read in pages: once each that stays
   * throughout}
   */
  public Stream<V> stream() {
    return key.scan(Verb.SSCAN, 1, (member, _) -> member);
  }
}
