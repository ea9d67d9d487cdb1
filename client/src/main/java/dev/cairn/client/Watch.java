package dev.cairn.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream of changes: for each key in the order that they happened, with none missing and none
 * twice, through failovers, splits and moves. Changes of different keys come in no fixed order.
 *
 * <p>For one thread, though any may close it. It fetches a page from each shard at a time, so a
 * slow reader costs the cluster nothing until its cursor is older than the changes that are kept.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class Watch<K, V> implements AutoCloseable {
  private record Fetch(Read.Changes asked, CompletableFuture<Result.Changes> page) {}

  private final BlockingQueue<Fetch> arrived = new LinkedBlockingQueue<>();

  /** The slots that have been asked for, until their page has been read. */
  private final Set<SlotRange> fetching = new HashSet<>();

  private final Conduit conduit;
  private final Verbs<K, V> verbs;
  private final byte[] prefix;
  private final boolean exact;
  private final FeedCursor cursor;
  private @Nullable Fetch reading;
  private Iterator<KeyChange> unread = Collections.emptyIterator();
  private volatile boolean closed;

  Watch(Conduit conduit, Verbs<K, V> verbs, Watched<K> watched) {
    this.conduit = conduit;
    this.verbs = verbs;
    this.prefix = watched.start == null ? new byte[0] : verbs.keyBytes(watched.start);
    this.exact = watched.exact;
    Limits.checkKey(prefix);
    SlotRange slots =
        exact
            ? new SlotRange(Slots.of(prefix), Slots.of(prefix))
            : new SlotRange(0, Slots.COUNT - 1);
    this.cursor = watched.cursor == null ? present(slots) : FeedCursor.parse(watched.cursor, slots);
  }

  /**
   * Waits for the next change.
   *
   * @return the change
   * @throws CairnException as {@link #poll} does
   */
  public Change<K, V> take() {
    return Stream.generate(() -> poll(Duration.ofDays(1)))
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow();
  }

  /**
   * Waits a while for the next change. One that a codec cannot decode throws, and is passed.
   *
   * @param wait how long
   * @return the change, or empty if none came
   * @throws CairnException with {@code CURSOR_LOST} if changes are no longer kept; or if a shard
   *     was out of reach for the client's time-out, after which the watch can be polled again
   * @throws IllegalStateException once the watch is closed
   */
  public Optional<Change<K, V>> poll(Duration wait) {
    long startNanos = System.nanoTime();
    while (!unread.hasNext()) {
      endPage();
      Fetch next = awaitPage(NANOSECONDS.convert(wait) - (System.nanoTime() - startNanos));
      if (next == null) {
        return Optional.empty();
      }
      beginPage(next);
    }
    return Optional.of(decode(pass(unread.next())));
  }

  /** {@return the place just after the last change that was returned, for {@link Watched#from}} */
  public String cursor() {
    return cursor.toString();
  }

  /** Ends the watch, and any wait for it. */
  @Override
  public void close() {
    closed = true;
    conduit.abandon();
  }

  /** Asks each shard how far it has got, so that every change after this returns is seen. */
  private FeedCursor present(SlotRange slots) {
    FeedCursor now = null;
    for (int first = slots.first(); first <= slots.last(); ) {
      var asked =
          new Read.Changes(
              now == null ? 0 : now.feed,
              prefix,
              exact,
              new SlotRange(first, slots.last()),
              Read.Changes.NOW,
              Read.Changes.NOW);
      Result.Changes head = conduit.await(Request.of(asked, Result.Changes.class::cast));
      now = requireNonNullElse(now, new FeedCursor(head.feed(), slots));
      now.advance(first, head.nextSlot() - 1, head.horizon());
      first = head.nextSlot();
    }
    return requireNonNull(now);
  }

  private @Nullable Fetch awaitPage(long nanos) {
    requireOpen();
    for (ShardInfo shard : conduit.invoker().cluster().routes().map().shards()) {
      if (shard.slots().overlaps(cursor.slots)
          && fetching.stream().noneMatch(shard.slots()::overlaps)) {
        Read.Changes asked = cursor.next(shard.slots(), prefix, exact);
        Fetch fetch =
            new Fetch(asked, conduit.submit(Request.of(asked, Result.Changes.class::cast)));
        fetching.add(asked.slots());
        var _ = fetch.page.whenComplete((_, _) -> arrived.add(fetch));
      }
    }
    if (closed) {
      conduit.abandon();
    }
    try {
      return arrived.poll(nanos, NANOSECONDS);
    } catch (InterruptedException e) {
      throw Invoker.interrupted(false);
    }
  }

  private void beginPage(Fetch fetch) {
    requireOpen();
    try {
      unread = fetch.page.join().changes().iterator();
      reading = fetch;
    } catch (CompletionException e) {
      fetching.remove(fetch.asked.slots());
      throw (CairnException) requireNonNull(e.getCause());
    }
  }

  private KeyChange pass(KeyChange change) {
    SlotRange asked = requireNonNull(reading).asked.slots();
    Result.Changes page = reading.page.join();
    if (page.bySlot()) {
      int slot = Slots.of(change.key());
      cursor.advance(asked.first(), slot - 1, page.horizon());
      cursor.advance(slot, slot, change.position());
    } else {
      cursor.advance(asked.first(), page.nextSlot() - 1, change.position());
    }
    return change;
  }

  private void endPage() {
    Fetch read = reading;
    if (read != null) {
      reading = null;
      SlotRange asked = read.asked.slots();
      Result.Changes page = read.page.join();
      fetching.remove(asked);
      cursor.advance(asked.first(), page.nextSlot() - 1, page.horizon());
      if (page.nextSlotVersion() != 0) {
        cursor.advance(page.nextSlot(), page.nextSlot(), page.nextSlotVersion());
      } else if (page.nextSlot() <= asked.last() && !page.bySlot()) {
        conduit.invoker().cluster().freshRoutes(); // The shard has split.
      }
    }
  }

  private Change<K, V> decode(KeyChange change) {
    return new Change<>(
        Change.Type.valueOf(change.kind().name()),
        verbs.keys().decode(change.key()),
        Optional.ofNullable(change.subKey()).map(verbs.keys()::decode),
        Optional.ofNullable(change.value()).map(verbs.values()::decode),
        change.version(),
        Entry.expiry(change.expiresAtMillis()));
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the watch is closed");
    }
  }
}
