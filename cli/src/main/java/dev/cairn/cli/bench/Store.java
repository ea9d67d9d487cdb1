package dev.cairn.cli.bench;

import org.jspecify.annotations.Nullable;

/** A system under load. Each call is answered once, on any thread, and may keep its arrays. */
public interface Store extends AutoCloseable {
  /** A linearizable read. */
  void get(byte[] key, Answer answer);

  /** A durable write. */
  void put(byte[] key, byte[] value, Answer answer);

  @Override
  void close();

  /** A callback, since a second future per call would show at a million calls a second. */
  interface Answer {
    /** The value is null unless a read found one, and the error unless the call failed. */
    void accept(byte @Nullable [] value, @Nullable Throwable error);
  }
}
