package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One namespace in one shard, while part of a log entry is applied. It gives out versions, keeps
 * the account and the expiry index, and writes the change feed.
 */
final class Keyspace {
  static final byte[] MARK = {1};

  final Overlay stored;
  final NamespaceInfo tenant;
  private final ShardState before;
  private final boolean counted;
  private final long allowedBytes;
  private long lastVersion;
  private long looseEnds;
  private long bytes;
  private long entries;

  /** The keys at the state's time, of a namespace that holds so much in other shards. */
  Keyspace(Overlay stored, ShardState before, NamespaceInfo tenant, long bytesElsewhere) {
    this.stored = stored;
    this.before = before;
    this.tenant = tenant;
    this.counted = tenant.isCounted();
    this.allowedBytes =
        counted && !tenant.cache()
            ? tenant.get(NamespaceSetting.QUOTA) - bytesElsewhere
            : Long.MAX_VALUE;
    this.lastVersion = before.lastVersion();
    restore(before.account(tenant.id()));
  }

  long timeMillis() {
    return before.timeMillis();
  }

  ShardState state() {
    return before.advancedTo(timeMillis(), lastVersion).with(tenant.id(), account());
  }

  Cell cell(byte[] key, byte @Nullable [] subKey) {
    KeyCell cell = new KeyCell(this, key);
    return subKey == null ? cell : new SubCell(cell, subKey);
  }

  /** Runs some commands, and takes back what they did unless they end well. */
  <T> T allOrNothing(Supplier<T> commands, Predicate<T> endedWell) {
    Account saved = account();
    boolean keep = false;
    stored.beginTrial();
    try {
      T result = commands.get();
      keep = endedWell.test(result);
      return result;
    } finally {
      stored.endTrial(keep);
      if (!keep) {
        restore(saved);
      }
    }
  }

  long nextVersion() {
    lastVersion = Math.max(lastVersion + 1, ShardState.firstVersionAt(timeMillis()));
    return lastVersion;
  }

  /** Whether what a write overwrites can matter. */
  boolean mustLookBack() {
    return counted || looseEnds > 0;
  }

  /** To be called before anything is changed, as it refuses growth past the quota. */
  void charge(long moreBytes, long moreEntries) {
    if (moreBytes > 0 && bytes + moreBytes > allowedBytes) {
      throw new Refused(Refusal.OVER_QUOTA);
    } else if (counted) {
      bytes += moreBytes;
      entries += moreEntries;
    }
  }

  void addLooseEnds(int more) {
    looseEnds += more;
  }

  /**
   * Replaces an item or an element, and its entry in the expiry index, which holds {@code note}.
   */
  void write(Key address, @Nullable Item old, @Nullable Item next, Supplier<byte[]> note) {
    long oldExpiry = old == null ? 0 : old.expiresAtMillis();
    long nextExpiry = next == null ? 0 : next.expiresAtMillis();
    if (oldExpiry != nextExpiry && oldExpiry != 0) {
      stored.delete(Layout.expiry(address, oldExpiry));
      looseEnds--;
    }
    if (oldExpiry != nextExpiry && nextExpiry != 0) {
      stored.put(Layout.expiry(address, nextExpiry), note.get());
      looseEnds++;
    }
    stored.put(address, next == null ? Overlay.ABSENT : next.stored());
  }

  /** Adds to the change feed, if there is one. {@code item} is what the cell now holds. */
  void announce(KeyChange.Kind kind, Cell cell, long version, @Nullable Item item) {
    if (tenant.feed() != 0) {
      byte[] value = kind == KeyChange.Kind.PUT ? requireNonNull(item).value() : null;
      var change =
          new KeyChange(
              kind,
              cell.key,
              cell.subKey(),
              value,
              version,
              item == null ? 0 : item.expiresAtMillis());
      stored.put(Layout.change(tenant.feed(), cell.slot, version), KeyChange.TYPE.encode(change));
    }
  }

  private Account account() {
    return new Account(looseEnds, bytes, entries, before.account(tenant.id()).exact());
  }

  private void restore(Account account) {
    looseEnds = account.looseEnds();
    bytes = account.bytes();
    entries = account.entries();
  }
}
