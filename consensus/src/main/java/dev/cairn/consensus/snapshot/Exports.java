package dev.cairn.consensus.snapshot;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import io.protostuff.Tag;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that this node's leaders have offered. An offer costs nothing until its first piece
 * is fetched, which matters because JRaft makes one every heartbeat to a replica that is down.
 * Thread-safe.
 */
public final class Exports {
  record Fetch(@Tag(1) long offer, @Tag(2) int piece) {}

  record Piece(@Tag(1) byte @Nullable [] bytes) {}

  static final Method<Fetch, Piece> FETCH = Method.of(69, Fetch.class, Piece.class);

  private static final int PIECES_AHEAD = 2;

  private final Map<Long, Offer> offers = new ConcurrentHashMap<>();
  private final Executor pool;

  public Exports(Services services, Executor pool) {
    this.pool = pool;
    services.register(FETCH, fetch -> next(fetch));
  }

  /** Ids are random, so that a download cannot run on into another offer after a restart. */
  long offer(StateMachine<?, ?> machine) {
    long id = ThreadLocalRandom.current().nextLong();
    offers.put(id, new Offer(machine));
    return id;
  }

  /** Returns at once, as JRaft holds a lock. */
  void withdraw(long id) {
    Offer offer = offers.remove(id);
    if (offer != null) {
      offer.close();
    }
  }

  private CompletableFuture<Piece> next(Fetch fetch) {
    Offer offer = offers.get(fetch.offer);
    if (offer == null) {
      throw withdrawn();
    }
    return offer.next(fetch.piece);
  }

  private static CallException withdrawn() {
    return new CallException(Fault.UNAVAILABLE, "the snapshot is no longer offered");
  }

  /**
   * Reads a few pieces ahead, one after another on the pool, so that reading and sending overlap.
   */
  private final class Offer {
    private final Queue<CompletableFuture<Piece>> ahead = new ArrayDeque<>();
    private final StateMachine<?, ?> machine;
    private CompletableFuture<?> lastRead = completedFuture(true);
    private StateMachine.@Nullable Source source;
    private int nextPiece;
    private boolean closed;

    Offer(StateMachine<?, ?> machine) {
      this.machine = machine;
    }

    synchronized CompletableFuture<Piece> next(int piece) {
      if (closed || piece != nextPiece++) {
        throw withdrawn();
      }
      while (ahead.size() <= PIECES_AHEAD) {
        CompletableFuture<Piece> read = lastRead.thenApplyAsync(_ -> read(), pool);
        ahead.add(read);
        lastRead = read;
      }
      return ahead.remove();
    }

    synchronized void close() {
      closed = true;
      lastRead =
          lastRead.whenCompleteAsync(
              (_, _) -> Optional.ofNullable(source).ifPresent(StateMachine.Source::close), pool);
    }

    private Piece read() {
      StateMachine.Source open = source != null ? source : machine.export();
      source = open;
      return new Piece(open.next());
    }
  }
}
