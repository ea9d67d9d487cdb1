package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One namespace in one shard, while part of a log entry is applied. It gives out versions, keeps
 * the account and the expiry index, and writes the change feed.
 */
public final class Keyspace {
  /** Bounds the time that one command holds up its shard, to some seconds. */
  private static final long MAX_WORK_BYTES = 8L << 30;

  private static final int STEP_BYTES = 256;

  static final byte[] MARK = {1};

  public final Overlay stored;
  public final NamespaceInfo tenant;

  private final boolean counted;
  private final long allowedBytes;
  private ShardState before;

  /** For a read, the leader's clock, which the shard's time may lag behind. */
  private long clockMillis;

  private boolean reading;
  private boolean sawDueKey;

  /** Only what can be taken back is refused for storing too much. */
  private long maxWrittenBytes = Long.MAX_VALUE;

  private long lastVersion;
  private long looseEnds;
  private long bytes;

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

  /** For a read, whose changes are thrown away. */
  static Keyspace toRead(Engine engine, ShardState state, NamespaceInfo tenant, long clockMillis) {
    Keyspace keys = new Keyspace(new Overlay(engine), state, tenant, 0);
    keys.clockMillis = clockMillis;
    keys.reading = true;
    return keys;
  }

  /** The shard's time, by which keys expire. */
  public long timeMillis() {
    return before.timeMillis();
  }

  /** The latest time that is known. */
  public long nowMillis() {
    return Math.max(clockMillis, timeMillis());
  }

  public SlotRange slots() {
    return before.info().slots();
  }

  /** Whether an expiry, which is 0 for never, has come. */
  public boolean hasPassed(long expiresAtMillis) {
    sawDueKey |= expiresAtMillis > timeMillis() && expiresAtMillis <= clockMillis;
    return expiresAtMillis != 0 && expiresAtMillis <= timeMillis();
  }

  /** Counts what any step costs. */
  public void step() {
    spend(STEP_BYTES);
  }

  public boolean isLive(Item item) {
    return !item.isHidden() && !hasPassed(item.endsAtMillis());
  }

  boolean sawDueKey() {
    return sawDueKey;
  }

  /** Whether writes may be applied meanwhile, and so tear what it sees. */
  public boolean isForReading() {
    return reading;
  }

  /** Counts work, and refuses a command that has taken or stored too much. */
  public void spend(long workBytes) {
    stored.spend(workBytes);
    if (stored.workBytes() > MAX_WORK_BYTES) {
      throw new Refused(Refusal.WORKS_TOO_MUCH);
    } else if (stored.writtenBytes() > maxWrittenBytes) {
      throw new Refused(Refusal.WRITES_TOO_MUCH);
    }
  }

  /** Lends {@code work} the keys of another namespace in this shard, or these. */
  public <T> T across(int namespace, Function<Keyspace, T> work) {
    NamespaceInfo other = before.tenant(namespace);
    if (namespace == tenant.id()) {
      return work.apply(this);
    } else if (other == null) {
      throw new Refused(Refusal.NO_NAMESPACE);
    } else if (tenant.cache() || other.isCounted() || other.link() != null) {
      throw new Refused(Refusal.NO_CROSSING);
    } else if (other.isReadOnly()) {
      throw new Refused(Refusal.READ_ONLY);
    }
    Keyspace keys = new Keyspace(stored, state(), other, 0);
    keys.maxWrittenBytes = maxWrittenBytes;
    T result = work.apply(keys);
    before = keys.state();
    lastVersion = keys.lastVersion;
    return result;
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
    ShardState savedState = before;
    boolean keep = false;
    stored.beginTrial();
    maxWrittenBytes = stored.writtenBytes() + Limits.MAX_BATCH_WRITTEN_BYTES;
    try {
      T result = commands.get();
      keep = endedWell.test(result);
      return result;
    } finally {
      stored.endTrial(keep);
      maxWrittenBytes = Long.MAX_VALUE;
      if (!keep) {
        before = savedState;
        restore(saved);
      }
    }
  }

  long nextVersion() {
    lastVersion = before.nextVersion(lastVersion);
    if (tenant.link() != null) {
      // Two units that both take themselves for a key's home never give out the same version.
      lastVersion += Math.floorMod(tenant.link().self() - lastVersion, Linkage.MAX_UNITS);
    }
    return lastVersion;
  }

  void keepVersionsAbove(long version) {
    lastVersion = Math.max(lastVersion, version);
  }

  /** Whether what a write overwrites can matter. */
  boolean mustLookBack() {
    return counted || looseEnds > 0;
  }

  /** To be called before anything is changed, as it refuses growth past the quota. */
  void charge(long moreBytes) {
    if (moreBytes > 0 && bytes + moreBytes > allowedBytes) {
      throw new Refused(Refusal.OVER_QUOTA);
    } else if (counted) {
      bytes += moreBytes;
    }
  }

  void addLooseEnds(int more) {
    looseEnds += more;
  }

  /** Replaces an item or an element, and its entry in the expiry index. */
  public void write(Key address, @Nullable Item old, @Nullable Item next) {
    long oldExpiry = old == null ? 0 : old.expiresAtMillis();
    long nextExpiry = next == null ? 0 : next.expiresAtMillis();
    if (oldExpiry != nextExpiry && oldExpiry != 0) {
      stored.delete(Layout.expiry(address, oldExpiry));
      looseEnds--;
    }
    if (oldExpiry != nextExpiry && nextExpiry != 0) {
      stored.put(Layout.expiry(address, nextExpiry), MARK);
      looseEnds++;
    }
    stored.put(address, next == null ? Overlay.ABSENT : next.stored());
  }

  /** Adds to the change feed, if there is one. {@code item} is what the cell now holds. */
  void announce(KeyChange.Kind kind, Cell cell, long version, @Nullable Item item) {
    announce(kind, cell, version, item, 0);
  }

  /** Likewise, with an {@code arrival} other than 0 for a change from another unit. */
  void announce(KeyChange.Kind kind, Cell cell, long version, @Nullable Item item, long arrival) {
    if (tenant.feed() != 0) {
      byte[] value = kind == KeyChange.Kind.PUT ? requireNonNull(item).value() : null;
      var change =
          new KeyChange(
              kind,
              cell.key,
              cell.subKey(),
              value,
              version,
              item == null ? 0 : item.expiresAtMillis(),
              arrival);
      stored.put(
          Layout.change(tenant.feed(), cell.slot, change.position()),
          KeyChange.TYPE.encode(change));
    }
  }

  private Account account() {
    return new Account(looseEnds, bytes, before.account(tenant.id()).exact());
  }

  private void restore(Account account) {
    looseEnds = account.looseEnds();
    bytes = account.bytes();
  }
}
