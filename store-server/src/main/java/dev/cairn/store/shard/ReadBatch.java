package dev.cairn.store.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.command.Account;
import dev.cairn.store.command.FeedReading;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.verb.Bookmarks;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;

/**
 * One batch of reads on a leader that has proved itself. If memory holds every key, it is answered
 * on the calling thread. Otherwise it waits for the pool, holding no results meanwhile.
 */
final class ReadBatch {
  private final List<Read> reads;

  private final ShardData data;
  private final ShardState state;
  private final NamespaceInfo tenant;
  private final Reading reading;
  private final Sight sight;

  ReadBatch(
      List<Read> reads,
      ShardData data,
      ShardState state,
      Sight sight,
      long clockMillis,
      Bookmarks bookmarks) {
    this.reads = reads;
    this.data = data;
    this.state = state;
    this.sight = sight;
    this.tenant = sight.tenant();
    this.reading = new Reading(state, tenant, clockMillis, bookmarks);
  }

  boolean sawDueKey() {
    return reading.sawDueKey();
  }

  CompletableFuture<Reply> serve(Executor pool) {
    Key[] keys = new Key[reads.size()];
    boolean plain = true;
    for (int i = 0; i < keys.length; i++) {
      int slot = reads.get(i).slot();
      if (!state.info().slots().contains(slot)) {
        return completedFuture(new Reply.Moved());
      }
      Read.Get get = Read.plainGet(reads.get(i));
      if (get != null) {
        keys[i] = Layout.item(tenant.generation(), slot, get.key());
      } else {
        plain = false;
      }
    }
    byte[][] values = plain ? data.cached(keys) : null;
    if (values != null) {
      return completedFuture(answer(i -> reading.get(reads.get(i), values[i])));
    }
    return CompletableFuture.supplyAsync(() -> answer(i -> answer(reads.get(i))), pool);
  }

  private Reply answer(IntFunction<Result> read) {
    List<Result> results =
        reading.answerSome(
            reads, i -> sight.allows(reads.get(i)) ? read.apply(i) : sight.refuse(reads.get(i)));
    // Slots that were given up meanwhile may have been read from under another replica, or none.
    return data.holds(state.info().slots())
        ? Reply.Served.of(results, data.state().timeMillis())
        : new Reply.Moved();
  }

  private Result answer(Read read) {
    SlotRange slots = state.info().slots();
    if (read instanceof Read.Changes changes) {
      return changes(changes);
    } else if (read instanceof Read.Usage) {
      Account account = state.account(tenant.id());
      return new Result.Usage(
          account.exact() ? account.bytes() : data.estimateBytes(tenant.generation()),
          account.exact(),
          slots.last());
    }
    return reading.answer(read, data, sight.lastSlotFrom(read.slot()));
  }

  private Result changes(Read.Changes asked) {
    if (tenant.feed() == 0 || (asked.feed() != 0 && asked.feed() != tenant.feed())) {
      return new Result.Refused(asked.feed() == 0 ? Refusal.NO_FEED : Refusal.FEED_REPLACED);
    }
    FeedReading page = new FeedReading(asked, tenant.feed(), state.info().slots());
    if (asked.after() == Read.Changes.NOW) {
      return page.inOrder(List.of(), state.lastVersion());
    }
    Result recent = data.tail().read(page, asked.after());
    if (recent != null) {
      return recent;
    }
    try (ShardData.Frozen frozen = data.freeze()) {
      // If the feed has just ended, its changes are gone, which must not pass for there being none.
      return frozen.state().tenants().revision() == state.tenants().revision()
          ? page.bySlot(frozen.stored(), frozen.state().lastVersion())
          : page.inOrder(List.of(), asked.after());
    }
  }
}
