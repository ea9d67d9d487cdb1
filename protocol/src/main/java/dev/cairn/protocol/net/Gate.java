package dev.cairn.protocol.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides who may connect to a node, and what each may call. */
public interface Gate {
  /** Lets everybody do anything. */
  Gate OPEN =
      (_, _) ->
          completedFuture(
              new Pass() {
                @Override
                public <Q, R> CompletableFuture<R> serve(
                    Method<Q, R> method, Q request, Function<Q, CompletableFuture<R>> handler) {
                  return handler.apply(request);
                }
              });

  /** One connection's leave to call. */
  interface Pass {
    /** Has the handler answer, or fails as {@link Fault#DENIED}. */
    <Q, R> CompletableFuture<R> serve(
        Method<Q, R> method, Q request, Function<Q, CompletableFuture<R>> handler);
  }

  /**
   * Judges a greeting, and the certificate that it came with. A refusal is a {@link CallException}.
   */
  CompletableFuture<Pass> admit(Hello hello, @Nullable Subject subject);
}
