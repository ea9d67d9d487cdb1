package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a log entry leads to.
 *
 * @param replies one for each batch in the entry, or for a patch that took effect
 * @param changes to the stored keys, where an empty value deletes
 * @param cleared what else is to be deleted
 * @param child the shard that it splits off, if it does
 */
public record Applied(
    ShardState state,
    List<Reply> replies,
    Map<Key, byte[]> changes,
    List<Span> cleared,
    @Nullable ShardState child) {
  /** Applies the entry at {@code index}: a function of the entry and of what is stored alone. */
  public static Applied of(Step step, long index, ShardState before, Engine engine) {
    ShardState state =
        before
            .at(index)
            .advancedTo(Math.max(before.timeMillis(), step.timeMillis()), before.lastVersion());
    Overlay stored = new Overlay(engine);
    return switch (step) {
      case Step.Batches entry -> batches(entry, state, stored);
      case Step.Sweep sweep ->
          changed(
              Journal.recordChanges(Sweeping.apply(sweep, state, stored), stored),
              List.of(),
              stored);
      case Step.Patch patch -> {
        ShardState patched = Patching.apply(patch, state, stored);
        yield patched == null
            ? only(state)
            : changed(patched, List.of(Reply.Served.of(List.of(), state.timeMillis())), stored);
      }
      case Step.Invalidate invalidate ->
          changed(Journal.recordInvalidations(invalidate, state, stored), List.of(), stored);
      case Step.Trim trim -> trim(trim, state);
      case Step.Enrol(Members proposed) ->
          only(state.as(state.info().with(state.info().members().after(proposed))));
      case Step.Split split -> split(split.order(), state);
      case Step.Adopt adopt when adopt.tenants().revision() > state.tenants().revision() ->
          adopt(adopt.tenants(), state);
      case Step.Recount recount -> only(recount(recount, state));
      case Step.Adopt _, Step.Digest _, Step.Flush _ -> only(state);
    };
  }

  private static Applied only(ShardState state) {
    return new Applied(state, List.of(), Map.of(), List.of(), null);
  }

  private static Applied changed(ShardState state, List<Reply> replies, Overlay stored) {
    return new Applied(state, replies, stored.changes(), List.of(), null);
  }

  private static Applied trim(Step.Trim trim, ShardState state) {
    NamespaceInfo tenant = state.tenant(trim.namespace());
    Custody custody = state.custody(trim.namespace());
    if (tenant == null
        || custody == null
        || requireNonNull(tenant.link()).journal() != trim.journal()) {
      return only(state);
    }
    return new Applied(
        state.with(tenant.id(), custody.with(custody.journal().trimmed(trim))),
        List.of(),
        Map.of(),
        List.of(new Span(state.recordAfter(tenant, 0), state.recordAfter(tenant, trim.last()))),
        null);
  }

  private static Applied batches(Step.Batches entry, ShardState before, Overlay stored) {
    Retries retries = new Retries(stored, before.info().id(), before.timeMillis());
    List<Reply> replies = new ArrayList<>();
    ShardState state = before;
    for (Writes batch : entry.batches()) {
      NamespaceInfo tenant = state.tenant(batch.namespace());
      if (!state.owns(batch.commands())) {
        replies.add(new Reply.Moved());
      } else if (retries.isSpent()) {
        replies.add(Reply.Served.of(List.of(), state.timeMillis()));
      } else if (tenant == null) {
        replies.add(retries.applyOnce(batch, _ -> new Result.Refused(Refusal.NO_NAMESPACE)));
      } else {
        Custody custody = state.custody(tenant.id());
        boolean readOnly = tenant.isReadOnly();
        Keyspace keys =
            new Keyspace(
                stored, state, tenant, entry.bytesElsewhere().getOrDefault(tenant.id(), 0L));
        replies.add(
            retries.applyOnce(
                batch,
                write ->
                    custody != null && !custody.isOpen(write.slot())
                        ? Result.Refused.notHome(requireNonNull(tenant.link()), write.slot())
                        : readOnly && !write.onlyReads() && !(write instanceof Write.Load)
                            ? new Result.Refused(Refusal.READ_ONLY)
                            : entry.noRoom() && !write.onlyFrees()
                                ? new Result.Refused(Refusal.NO_ROOM)
                                : Commands.apply(write, keys)));
        state = keys.state();
      }
    }
    return changed(Journal.recordChanges(state, stored), replies, stored);
  }

  /** Both halves keep the replicas, the time and the sequence of versions. */
  private static Applied split(Operation.Split order, ShardState state) {
    ShardInfo whole = state.info();
    SlotRange slots = whole.slots();
    if (order.epoch() != whole.epoch()
        || whole.members().isChanging()
        || order.slot() <= slots.first()
        || order.slot() > slots.last()) {
      return only(state);
    }
    Members members = whole.members().settle(whole.members().voters());
    var lower = new ShardInfo(whole.id(), new SlotRange(slots.first(), order.slot() - 1), members);
    var upper = new ShardInfo(order.child(), new SlotRange(order.slot(), slots.last()), members);
    return new Applied(state.as(lower), List.of(), Map.of(), List.of(), state.child(upper));
  }

  private static Applied adopt(Tenants next, ShardState state) {
    Set<Integer> ended = new TreeSet<>(state.tenants().generations());
    ended.removeAll(next.generations());
    List<Span> cleared =
        ended.stream()
            .flatMap(generation -> Layout.spans(state.info().slots(), generation).stream())
            .collect(toCollection(ArrayList::new));
    return new Applied(
        Succession.adopt(state, state.adopting(next), cleared), List.of(), Map.of(), cleared, null);
  }

  private static ShardState recount(Step.Recount recount, ShardState state) {
    Account old = state.account(recount.namespace());
    return old.exact()
            || !recount.slots().equals(state.info().slots())
            || recount.revision() != state.tenants().revision()
        ? state
        : state.with(
            recount.namespace(), new Account(old.looseEnds(), old.bytes() + recount.bytes(), true));
  }
}
