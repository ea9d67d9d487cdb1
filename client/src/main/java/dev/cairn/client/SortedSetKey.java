package dev.cairn.client;

import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.Verb;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A key that holds a set ordered by score and then by bytes, which exists while it has a member.
 * Thread-safe. Each call but {@link #stream} is atomic. A member has up to 8 KiB. Ranks count from
 * 0 at the lowest score, or if negative from -1 at the highest. If the key holds another type, or a
 * score is not a number, calls fail as {@code INVALID}.
 *
 * @param <V> the type of members
 */
public final class SortedSetKey<V> {
  private final Statements<V> key;

  SortedSetKey(Statements<V> key) {
    this.key = key;
  }

  /** {@return the number of members} */
  public long size() {
    return key.number(Verb.ZCARD);
  }

  /**
   * Adds a member, or changes its score.
   *
   * @param member the member
   * @param score its score
   * @return whether it is new
   */
  public boolean put(V member, double score) {
    return key.number(Verb.ZADD, score, key.encode(member)) == 1;
  }

  /**
   * Adds or changes several members.
   *
   * @param scores the members with their scores
   * @return how many are new
   */
  public long putAll(Map<? extends V, Double> scores) {
    return key.conduit()
        .await(
            putting(
                scores.entrySet().stream()
                    .map(each -> new Scored<V>(each.getKey(), each.getValue()))));
  }

  /**
   * As {@link #putAll}, in the manner of {@link AsyncKeyMap}.
   *
   * @param members with their scores, of which the last counts
   * @return how many are new
   */
  public CompletableFuture<Long> putAllAsync(List<Scored<V>> members) {
    return key.conduit().submit(putting(members.stream()));
  }

  /**
   * Adds to a member's score, which is 0 while it is missing.
   *
   * @param member the member
   * @param delta may be negative
   * @return the new score
   */
  public double add(V member, double delta) {
    return key.run(Verb.ZINCRBY, RespReader::real, delta, key.encode(member));
  }

  /**
   * Removes a member.
   *
   * @param member the member
   * @return whether it was there
   */
  public boolean remove(V member) {
    return key.number(Verb.ZREM, key.encode(member)) == 1;
  }

  /**
   * Reads a member's score.
   *
   * @param member the member
   * @return its score, or empty if it is missing
   */
  public Optional<Double> score(V member) {
    return key.run(Verb.ZSCORE, reply -> reply.unlessNil(RespReader::real), key.encode(member));
  }

  /**
   * Counts the members before one.
   *
   * @param member the member
   * @return its rank, or empty if it is missing
   */
  public Optional<Long> rank(V member) {
    return key.run(Verb.ZRANK, reply -> reply.unlessNil(RespReader::number), key.encode(member));
  }

  /**
   * Reads up to 32 MiB of members by rank.
   *
   * @param first the rank of the first
   * @param last that of the last, which is included
   * @return them, the lowest first
   */
  public List<Scored<V>> range(long first, long last) {
    return key.run(Verb.ZRANGE, this::scored, first, last, "WITHSCORES");
  }

  /**
   * Reads up to 32 MiB of members by score.
   *
   * @param min the lowest score, which is included
   * @param max the highest, which is included
   * @param limit the most to read
   * @return them, the lowest first
   */
  public List<Scored<V>> rangeByScore(double min, double max, int limit) {
    return key.run(Verb.ZRANGEBYSCORE, this::scored, min, max, "WITHSCORES", "LIMIT", 0, limit);
  }

  /** {@return the lowest member, which is removed, or empty if there is none} */
  public Optional<Scored<V>> pollFirst() {
    return key.run(Verb.ZPOPMIN, this::scored).stream().findAny();
  }

  /** {@return the highest member, which is removed, or empty if there is none} */
  public Optional<Scored<V>> pollLast() {
    return key.run(Verb.ZPOPMAX, this::scored).stream().findAny();
  }

  /**
   * {@return the members in the order of their bytes, read in pages: once each that stays
   * throughout}
   */
  public Stream<Scored<V>> stream() {
    return key.scan(Verb.ZSCAN, 2, (member, reply) -> new Scored<>(member, reply.real()));
  }

  private Request<Long> putting(Stream<Scored<V>> members) {
    return key.adding(
        Verb.ZADD,
        members.flatMap(each -> Stream.of(each.score(), key.encode(each.member()))).toArray());
  }

  private List<Scored<V>> scored(RespReader reply) {
    return reply.list(2, pair -> new Scored<>(key.decode(pair), pair.real()));
  }
}
