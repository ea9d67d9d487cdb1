package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;

/** Calls that compare a shard's replicas at one log index. */
public final class Digests {
  /** A shard, and in {@link #FETCH} the index at which its digest was taken. */
  public record Mark(@Tag(1) int shard, @Tag(2) long index) {}

  /** A replica's SHA-256 over all that it stores, and its number of keys. */
  public record Digest(@Tag(1) String sha256, @Tag(2) long keys) {}

  /** Asks the leader to log an entry at which every replica takes its digest. */
  public static final Method<Mark, Mark> TAKE = Method.of(9, Mark.class, Mark.class);

  /** Asks a replica for its digest: busy while it is at work, unavailable if it has none. */
  public static final Method<Mark, Digest> FETCH = Method.of(10, Mark.class, Digest.class);

  private Digests() {}
}
