package dev.cairn.client;

import java.time.Instant;
import java.util.Optional;

/**
 * What a key holds.
 *
 * @param <V> the type of the value
 * @param value the value
 * @param version positive, and higher after every change of the key, even across a delete
 * @param expiresAt when the key ends, by the cluster's time, if it does
 */
public record Entry<V>(V value, long version, Optional<Instant> expiresAt) {
  static <V> Entry<V> of(V value, long version, long expiresAtMillis) {
    return new Entry<>(value, version, expiry(expiresAtMillis));
  }

  static Optional<Instant> expiry(long millis) {
    return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }
}
