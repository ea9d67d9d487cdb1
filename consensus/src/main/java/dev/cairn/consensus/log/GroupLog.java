package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.entity.codec.v2.LogEntryV2CodecFactory;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import dev.cairn.consensus.disk.Checksums;
import dev.cairn.consensus.log.SharedLog.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** One group's entries in the shared log. Its disk thread changes it; any thread may read. */
final class GroupLog implements LogStorage {
  private static final LogEntryCodecFactory CODEC = LogEntryV2CodecFactory.getInstance();

  private final SharedLog log;
  private final int group;
  private final Tail tail = new Tail();
  private volatile long firstIndex;
  private volatile long lastIndex;

  GroupLog(SharedLog log, int group) {
    this.log = log;
    this.group = group;
  }

  @Override
  public boolean init(LogStorageOptions options) {
    byte[] stored = log.get(Kind.FIRST_INDEX.key(group, 0));
    firstIndex = stored == null ? 1 : ByteBuffer.wrap(stored).getLong();
    lastIndex = Math.max(firstIndex - 1, log.floorIndex(group, Kind.ENTRY, Long.MAX_VALUE));
    if (lastIndex >= firstIndex) {
      tail.add(requireNonNull(read(Kind.ENTRY, lastIndex)));
    }
    Deque<LogEntry> configurations = new ArrayDeque<>();
    for (LogEntry entry = configurationAtOrBefore(lastIndex);
        entry != null && entry.getId().getIndex() >= firstIndex;
        entry = configurationAtOrBefore(entry.getId().getIndex() - 1)) {
      configurations.addFirst(entry);
    }
    return configurations.stream()
        .map(GroupLog::configuration)
        .allMatch(options.getConfigurationManager()::add);
  }

  @Nullable LogEntry configurationAtOrBefore(long index) {
    long found = log.floorIndex(group, Kind.CONFIGURATION, index);
    return found < 0 ? null : read(Kind.CONFIGURATION, found);
  }

  private static ConfigurationEntry configuration(LogEntry entry) {
    Configuration old =
        entry.getOldPeers() == null
            ? new Configuration()
            : new Configuration(entry.getOldPeers(), entry.getOldLearners());
    return new ConfigurationEntry(
        entry.getId(), new Configuration(entry.getPeers(), entry.getLearners()), old);
  }

  @Override
  public long getFirstLogIndex() {
    return firstIndex;
  }

  @Override
  public long getLastLogIndex() {
    return lastIndex;
  }

  @Override
  public @Nullable LogEntry getEntry(long index) {
    LogEntry recent = tail.get(index);
    return recent != null ? recent : read(Kind.ENTRY, index);
  }

  private @Nullable LogEntry read(Kind kind, long index) {
    byte[] bytes = log.get(kind.key(group, index));
    return bytes == null ? null : CODEC.decoder().decode(bytes);
  }

  @Override
  @Deprecated
  public long getTerm(long index) {
    LogEntry entry = getEntry(index);
    return entry == null ? 0 : entry.getId().getTerm();
  }

  @Override
  public boolean appendEntry(LogEntry entry) {
    return appendEntries(List.of(entry)) == 1;
  }

  @Override
  public int appendEntries(List<LogEntry> entries) {
    boolean written =
        log.write(batch -> {
          for (LogEntry entry : entries) {
            byte[] sealed = Checksums.seal(CODEC.encoder().encode(entry));
            batch.put(Kind.ENTRY.key(group, entry.getId().getIndex()), sealed);
            if (entry.getPeers() != null) {
              batch.put(Kind.CONFIGURATION.key(group, entry.getId().getIndex()), sealed);
            }
          }
        });
    if (!written) {
      return 0;
    }
    for (LogEntry entry : entries) {
      tail.add(entry);
      lastIndex = entry.getId().getIndex();
    }
    return entries.size();
  }

  /**
   * Deletes only what the previous call cut off. JRaft checks an index and then reads it with no
   * lock between the two, and stops for good if the entry has gone.
   */
  @Override
  public boolean truncatePrefix(long firstIndexKept) {
    return firstIndexKept <= firstIndex || startAt(firstIndexKept, firstIndex);
  }

  @Override
  public boolean truncateSuffix(long lastIndexKept) {
    tail.clear();
    lastIndex = lastIndexKept;
    return log.write(batch -> delete(batch, lastIndexKept + 1, Long.MAX_VALUE));
  }

  @Override
  public boolean reset(long nextLogIndex) {
    tail.clear();
    lastIndex = 0;
    return startAt(nextLogIndex, Long.MAX_VALUE);
  }

  private boolean startAt(long index, long deleteBefore) {
    firstIndex = index;
    lastIndex = Math.max(lastIndex, index - 1);
    byte[] stored = Checksums.seal(Tenancy.bytes(index));
    return log.write(batch -> {
      batch.put(Kind.FIRST_INDEX.key(group, 0), stored);
      delete(batch, 0, deleteBefore);
    });
  }

  private void delete(WriteBatch batch, long from, long before) throws RocksDBException {
    batch.deleteRange(Kind.ENTRY.key(group, from), Kind.ENTRY.key(group, before));
    batch.deleteRange(Kind.CONFIGURATION.key(group, from), Kind.CONFIGURATION.key(group, before));
  }

  @Override
  public void shutdown() {}
}
