package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A shard's one record about itself, stored with its data.
 *
 * @param timeMillis the shard's time, which moves only through its log and never backwards
 * @param tenants the namespaces, as far as its log has brought them
 * @param accounts by namespace id, where there is anything to count
 * @param custodies by the id of each linked namespace
 */
public record ShardState(
    @Tag(1) ShardInfo info,
    @Tag(2) long appliedIndex,
    @Tag(3) long timeMillis,
    @Tag(4) long lastVersion,
    @Tag(5) Tenants tenants,
    @Tag(6) Map<Integer, Account> accounts,
    @Tag(7) Map<Integer, Custody> custodies) {

  public static final MessageType<ShardState> TYPE = MessageType.of(ShardState.class);

  /** The index at which a new group's log begins. */
  public static final long FOUNDED = 1;

  /** Versions follow the time, so that none repeats even after data is restored from elsewhere. */
  private static final int VERSION_BITS_PER_MILLI = 20;

  /** How far the clocks of lost replicas may have been ahead of the survivor's. */
  private static final long LOST_CLOCKS_MILLIS = 60_000;

  /** A shard of a new cluster. */
  public static ShardState empty(ShardInfo info) {
    return new ShardState(info, FOUNDED, 0, 0, Tenants.FIRST, Map.of(), Map.of());
  }

  /** A replica that waits for its first snapshot. */
  public static ShardState blank(ShardInfo info) {
    return new ShardState(info, 0, 0, 0, Tenants.NONE, Map.of(), Map.of());
  }

  public static long firstVersionAt(long timeMillis) {
    return timeMillis << VERSION_BITS_PER_MILLI;
  }

  public boolean isBlank() {
    return appliedIndex == 0;
  }

  public @Nullable NamespaceInfo tenant(int id) {
    return tenants.byId().get(id);
  }

  public Account account(int namespace) {
    return accounts.getOrDefault(namespace, Account.NONE);
  }

  public @Nullable Custody custody(int namespace) {
    return custodies.get(namespace);
  }

  /** Where the record is stored that follows one in a linked namespace's journal. */
  public Key recordAfter(NamespaceInfo tenant, long record) {
    return Layout.record(requireNonNull(tenant.link()).journal(), info.slots().first(), record);
  }

  /** Whether a key of data may be changed here, as no other unit is its home. */
  boolean mayChange(Key key) {
    for (Map.Entry<Integer, Custody> custody : custodies.entrySet()) {
      if (requireNonNull(tenant(custody.getKey())).generation() == Kind.generation(key)) {
        return custody.getValue().isOpen(Kind.slot(key));
      }
    }
    return true;
  }

  public ShardState at(long index) {
    return new ShardState(info, index, timeMillis, lastVersion, tenants, accounts, custodies);
  }

  /** The state as the start of a new group, whose versions are above any that the old one gave. */
  public ShardState refounded(ShardInfo as, long nowMillis) {
    return new ShardState(
        as,
        appliedIndex + 1,
        timeMillis,
        versionPastLostClocks(nowMillis),
        tenants,
        as(as).accounts,
        custodies);
  }

  /** One above any that replicas, or a unit, can have given before they were lost. */
  long versionPastLostClocks(long nowMillis) {
    return Math.max(
        lastVersion, firstVersionAt(Math.max(timeMillis, nowMillis) + LOST_CLOCKS_MILLIS));
  }

  long nextVersion(long last) {
    return Math.max(last + 1, firstVersionAt(timeMillis));
  }

  /** That of the shard which is split off. */
  ShardState child(ShardInfo upper) {
    ShardState child = as(upper).at(FOUNDED);
    for (Map.Entry<Integer, Custody> custody : custodies.entrySet()) {
      child =
          child.with(
              custody.getKey(),
              custody
                  .getValue()
                  .with(custody.getValue().journal().inherited(info.slots().first())));
    }
    return child;
  }

  /** For a scan that must end before the shard does. */
  ShardState upTo(int slot) {
    return slot >= info.slots().last()
        ? this
        : as(new ShardInfo(info.id(), info.slots().upTo(slot), info.members()));
  }

  /**
   * With other members, or fewer slots. Those are taken to hold their part until they are counted.
   */
  ShardState as(ShardInfo changed) {
    Map<Integer, Account> parts = new TreeMap<>(accounts);
    if (!changed.slots().equals(info.slots())) {
      parts.replaceAll(
          (_, account) -> account.part((double) changed.slots().size() / info.slots().size()));
    }
    return new ShardState(
        changed, appliedIndex, timeMillis, lastVersion, tenants, parts, custodies);
  }

  /**
   * With later namespaces. Counting starts afresh for one that was not counted before, or has been
   * restored.
   */
  ShardState adopting(Tenants next) {
    Map<Integer, Account> kept = new TreeMap<>();
    Map<Integer, Custody> linked = new TreeMap<>();
    for (NamespaceInfo now : next.byId().values()) {
      NamespaceInfo before = tenant(now.id());
      Account account = account(now.id());
      if (before != null && before.incoming() == now.generation()) {
        account = account.part(0);
      } else if (before == null || before.generation() != now.generation()) {
        account = new Account(0, 0, now.isCounted());
      } else if (before.isCounted() != now.isCounted()) {
        account = account.part(0);
      }
      if (!account.equals(Account.NONE)) {
        kept.put(now.id(), account);
      }
      if (now.link() != null) {
        boolean same =
            before != null
                && before.link() != null
                && before.link().journal() == now.link().journal();
        linked.put(now.id(), same ? requireNonNull(custody(now.id())) : Custody.NEW);
      }
    }
    return new ShardState(info, appliedIndex, timeMillis, lastVersion, next, kept, linked);
  }

  ShardState advancedTo(long newTimeMillis, long newLastVersion) {
    return new ShardState(
        info, appliedIndex, newTimeMillis, newLastVersion, tenants, accounts, custodies);
  }

  ShardState with(int namespace, Account account) {
    if (account.equals(account(namespace))) {
      return this;
    }
    Map<Integer, Account> changed = new TreeMap<>(accounts);
    changed.put(namespace, account);
    return new ShardState(info, appliedIndex, timeMillis, lastVersion, tenants, changed, custodies);
  }

  ShardState with(int namespace, Custody custody) {
    Map<Integer, Custody> changed = new TreeMap<>(custodies);
    changed.put(namespace, custody);
    return new ShardState(info, appliedIndex, timeMillis, lastVersion, tenants, accounts, changed);
  }

  public boolean owns(List<? extends Command> commands) {
    for (Command command : commands) {
      if (!info.slots().contains(command.slot())) {
        return false;
      }
    }
    return true;
  }
}
