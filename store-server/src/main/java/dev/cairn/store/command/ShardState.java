package dev.cairn.store.command;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.wire.MessageType;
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
 */
public record ShardState(
    @Tag(1) ShardInfo info,
    @Tag(2) long appliedIndex,
    @Tag(3) long timeMillis,
    @Tag(4) long lastVersion,
    @Tag(5) Tenants tenants,
    @Tag(6) Map<Integer, Account> accounts) {

  public static final MessageType<ShardState> TYPE = MessageType.of(ShardState.class);

  /** The index at which a new group's log begins. */
  public static final long FOUNDED = 1;

  /** Versions follow the time, so that none repeats even after data is restored from elsewhere. */
  private static final int VERSION_BITS_PER_MILLI = 20;

  /** How far the clocks of lost replicas may have been ahead of the survivor's. */
  private static final long LOST_CLOCKS_MILLIS = 60_000;

  /** A shard of a new cluster. */
  public static ShardState empty(ShardInfo info) {
    return new ShardState(info, FOUNDED, 0, 0, Tenants.FIRST, Map.of());
  }

  /** A replica that waits for its first snapshot. */
  public static ShardState blank(ShardInfo info) {
    return new ShardState(info, 0, 0, 0, Tenants.NONE, Map.of());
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

  public ShardState at(long index) {
    return new ShardState(info, index, timeMillis, lastVersion, tenants, accounts);
  }

  /** The state as the start of a new group, whose versions are above any that the old one gave. */
  public ShardState refounded(ShardInfo as, long nowMillis) {
    long floor = firstVersionAt(Math.max(timeMillis, nowMillis) + LOST_CLOCKS_MILLIS);
    return new ShardState(
        as, appliedIndex + 1, timeMillis, Math.max(lastVersion, floor), tenants, as(as).accounts);
  }

  /**
   * With other members, or fewer slots. Those are taken to hold their part until they are counted.
   */
  ShardState as(ShardInfo changed) {
    Map<Integer, Account> parts = new TreeMap<>(accounts);
    if (!changed.slots().equals(info.slots())) {
      parts.replaceAll(
          (id, account) -> account.part((double) changed.slots().size() / info.slots().size()));
    }
    return new ShardState(changed, appliedIndex, timeMillis, lastVersion, tenants, parts);
  }

  /** With later namespaces. Counting starts afresh for one that was not counted before. */
  ShardState adopting(Tenants next) {
    Map<Integer, Account> kept = new TreeMap<>();
    for (NamespaceInfo now : next.byId().values()) {
      NamespaceInfo before = tenant(now.id());
      Account account = account(now.id());
      if (before == null || before.generation() != now.generation()) {
        account = new Account(0, 0, 0, now.isCounted());
      } else if (before.isCounted() != now.isCounted()) {
        account = account.part(0);
      }
      if (!account.equals(Account.NONE)) {
        kept.put(now.id(), account);
      }
    }
    return new ShardState(info, appliedIndex, timeMillis, lastVersion, next, kept);
  }

  ShardState advancedTo(long newTimeMillis, long newLastVersion) {
    return new ShardState(info, appliedIndex, newTimeMillis, newLastVersion, tenants, accounts);
  }

  ShardState with(int namespace, Account account) {
    if (account.equals(account(namespace))) {
      return this;
    }
    Map<Integer, Account> changed = new TreeMap<>(accounts);
    changed.put(namespace, account);
    return new ShardState(info, appliedIndex, timeMillis, lastVersion, tenants, changed);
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
