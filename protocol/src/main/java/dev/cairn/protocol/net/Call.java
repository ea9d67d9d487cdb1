package dev.cairn.protocol.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.protocol.wire.MessageType;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;

/** A request on its way, from the caller's side. */
record Call<R>(
    int id,
    ByteBuf frame,
    MessageType<R> replyType,
    long deadlineNanos,
    CompletableFuture<R> result) {

  static <Q, R> Call<R> of(Method<Q, R> method, int id, Q request, long timeoutMillis) {
    return new Call<>(
        id,
        Frames.frame(method.id(), id, method.request().encode(request)),
        method.reply(),
        System.nanoTime() + MILLISECONDS.toNanos(timeoutMillis),
        new CompletableFuture<>());
  }

  void answer(int kind, byte[] payload) {
    if (kind == Frames.REPLY) {
      result.complete(replyType.decode(payload, Frames.MAX_ELEMENTS));
    } else {
      result.completeExceptionally(CallException.decode(payload));
    }
  }

  /** Fails a call that was never written. */
  void fail(CallException failure) {
    frame.release();
    result.completeExceptionally(failure);
  }

  /** Fails a call that was written, and so may have been served. */
  void abandon(CallException cause) {
    result.completeExceptionally(new CallException(Fault.UNKNOWN, cause.getMessage()));
  }
}
