package dev.cairn.client;

import java.time.Instant;
import java.util.Optional;

/**
 * One change to a key or a sub-key.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 * @param type what happened
 * @param key the key
 * @param subKey empty if it happened to the key as a whole, with any sub-keys that it had
 * @param value the whole new value, for a put
 * @param version of the change, and so higher than that of every earlier change to the key
 * @param expiresAt the new expiry, after a put or a touch
 */
public record Change<K, V>(
    Type type,
    K key,
    Optional<K> subKey,
    Optional<V> value,
    long version,
    Optional<Instant> expiresAt) {
  /** What happened. */
  public enum Type {
    /** A value was written, or given a new expiry. */
    PUT,
    /** It was deleted or hidden. */
    DELETE,
    /** Its time to live ended. */
    EXPIRE,
    /** A collection was given a new expiry. */
    TOUCH,
    /**
     * A list, set or sorted set changed, or a collection was renamed or copied here. Read it anew.
     */
    CHANGE
  }
}
