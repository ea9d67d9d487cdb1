package dev.cairn.protocol.net;

import dev.cairn.protocol.wire.MessageType;

/**
 * A kind of call, with the types of its request and its reply.
 *
 * @param id unique in the protocol; from {@link #FIRST_PEER_ID} up only nodes may call it
 */
public record Method<Q, R>(int id, MessageType<Q> request, MessageType<R> reply) {
  public static final int FIRST_PEER_ID = 64;

  /** The request or reply of a call that has nothing to say. */
  public record None() {}

  public static final None NONE = new None();

  public static <Q, R> Method<Q, R> of(int id, Class<Q> request, Class<R> reply) {
    return new Method<>(id, MessageType.of(request), MessageType.of(reply));
  }
}
