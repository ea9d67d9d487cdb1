package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Home;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Span;
import java.util.List;

/**
 * Ends and begins a shard's tenures, as far as the link's homes and its own marks allow. This is
 * the fence of a switch: it takes effect at one entry of the shard's log.
 */
final class Succession {
  private final Linkage link;
  private final Runs<Mark> marks;
  private final Runs<Custody.Tenure> tenures;
  private final long head;
  private ShardState state;

  private Succession(ShardState state, Linkage link, Custody custody) {
    this.state = state;
    this.link = link;
    this.marks = custody.markRuns();
    this.tenures = custody.tenureRuns();
    this.head = custody.journal().head();
  }

  /** The state with new namespaces. Adds to {@code cleared} what is to be deleted of them. */
  static ShardState adopt(ShardState before, ShardState adopted, List<Span> cleared) {
    ShardState state = adopted;
    for (NamespaceInfo tenant : adopted.tenants().byId().values()) {
      Custody old = before.custody(tenant.id());
      if (old != null
          && !tenant.cache()
          && requireNonNull(before.tenant(tenant.id())).generation() == tenant.generation()) {
        state = dropTorn(state, tenant, old, cleared);
      }
      state = settle(state, tenant);
    }
    return state;
  }

  static ShardState settle(ShardState state, NamespaceInfo tenant) {
    Linkage link = tenant.link();
    if (link == null || tenant.cache()) {
      return state;
    }
    Custody custody = requireNonNull(state.custody(tenant.id()));
    Succession succession = new Succession(state, link, custody);
    for (var home : link.homeRuns().in(state.info().slots())) {
      for (var tenure : succession.tenures.in(home.slots())) {
        succession
            .marks
            .in(tenure.slots())
            .forEach(mark ->
                succession.settle(mark.slots(), home.value(), tenure.value(), mark.value()));
      }
    }
    return succession.state.with(tenant.id(), custody.with(succession.marks, succession.tenures));
  }

  /**
   * A slot that is half copied would hold parts of collections, and so is served as an empty one.
   */
  private static ShardState dropTorn(
      ShardState state, NamespaceInfo tenant, Custody custody, List<Span> cleared) {
    Linkage link = tenant.link();
    boolean goesOn = link != null && custody.equals(state.custody(tenant.id()));
    Runs<Boolean> torn = custody.markRuns().map(mark -> !mark.isWhole());
    if (goesOn) {
      torn.combine(
          state.info().slots(),
          requireNonNull(link).homeRuns(),
          (is, home) -> is && home.unit() == link.self() && !home.isHandedOver());
    }
    List<SlotRange> dropped = torn.where(state.info().slots(), is -> is);
    dropped.forEach(
        slots -> Kind.DATA.forEach(kind -> cleared.add(kind.in(tenant.generation(), slots))));
    return dropped.isEmpty() ? state : state.with(tenant.id(), state.account(tenant.id()).part(1));
  }

  private void settle(SlotRange slots, Home home, Custody.Tenure tenure, Mark found) {
    if (tenure.epoch() == home.epoch()) {
      return;
    }
    Mark mark = found;
    if (tenure.open()) {
      boolean handedOver = home.previousEpoch() == tenure.epoch();
      mark =
          mark.at(
              handedOver ? home.epoch() : tenure.epoch(),
              handedOver ? 0 : head,
              state.lastVersion(),
              state.timeMillis());
      tenures.set(
          slots,
          new Custody.Tenure(
              tenure.epoch(),
              tenure.start(),
              new Ask.End(state.lastVersion(), state.timeMillis())));
    }
    if (home.unit() == link.self() && (!home.isHandedOver() || mark.follows(home.epoch()))) {
      if (!home.isHandedOver() && !home.equals(Home.FIRST)) {
        mark = mark.takenOver(home.epoch());
        state =
            state.advancedTo(state.timeMillis(), state.versionPastLostClocks(state.timeMillis()));
      }
      mark = mark.at(home.epoch(), 0, 0, 0);
      tenures.set(slots, new Custody.Tenure(home.epoch(), head, Ask.End.NONE));
    }
    marks.set(slots, mark);
  }
}
