package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.entity.codec.v2.LogEntryV2CodecFactory;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group's entries in the shared log. One thread at a time changes it; any thread may read. */
final class GroupLog implements LogStorage {
  private static final LogEntryCodecFactory CODEC = LogEntryV2CodecFactory.getInstance();

  private final SharedLog log;
  private final Change.Shelf entries;
  private final Change.Shelf configurations;
  private final Change.Shelf start;
  private final Runnable beforeSync;
  private final Tail tail = new Tail();
  private volatile long firstIndex;
  private volatile long lastIndex;

  GroupLog(SharedLog log, int group, Runnable beforeSync) {
    this.log = log;
    this.entries = Change.Kind.ENTRY.of(group);
    this.configurations = Change.Kind.CONFIGURATION.of(group);
    this.start = Change.Kind.FIRST_INDEX.of(group);
    this.beforeSync = beforeSync;
  }

  @Override
  public boolean init(LogStorageOptions options) {
    byte[] stored = log.get(start, 0);
    firstIndex = stored == null ? 1 : ByteBuffer.wrap(stored).getLong();
    lastIndex = Math.max(firstIndex - 1, log.floor(entries, Long.MAX_VALUE));
    if (lastIndex >= firstIndex) {
      tail.add(requireNonNull(read(entries, lastIndex)));
    }
    Deque<LogEntry> kept = new ArrayDeque<>();
    for (LogEntry entry = configurationAtOrBefore(lastIndex);
        entry != null && entry.getId().getIndex() >= firstIndex;
        entry = configurationAtOrBefore(entry.getId().getIndex() - 1)) {
      kept.addFirst(entry);
    }
    return kept.stream()
        .map(GroupLog::configuration)
        .allMatch(options.getConfigurationManager()::add);
  }

  @Nullable LogEntry configurationAtOrBefore(long index) {
    long found = log.floor(configurations, index);
    return found < 0 ? null : read(configurations, found);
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
    return recent != null ? recent : read(entries, index);
  }

  private @Nullable LogEntry read(Change.Shelf shelf, long index) {
    byte[] bytes = log.get(shelf, index);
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
  public int appendEntries(List<LogEntry> appended) {
    List<Change> changes = new ArrayList<>();
    for (LogEntry entry : appended) {
      byte[] encoded = CODEC.encoder().encode(entry);
      changes.add(entries.put(entry.getId().getIndex(), encoded));
      if (entry.getPeers() != null) {
        changes.add(configurations.put(entry.getId().getIndex(), encoded));
      }
    }
    if (!log.write(changes, beforeSync)) {
      return 0;
    }
    for (LogEntry entry : appended) {
      tail.add(entry);
      lastIndex = entry.getId().getIndex();
    }
    return appended.size();
  }

  /**
   * Deletes only what the previous call cut off. JRaft checks an index and then reads it with no
   * lock between the two, and stops for good if the entry has gone.
   */
  @Override
  public boolean truncatePrefix(long firstIndexKept) {
    if (firstIndexKept > lastIndex + 1) {
      return reset(firstIndexKept); // A snapshot has come, and nothing reads the entries before it.
    }
    return firstIndexKept <= firstIndex || startAt(firstIndexKept, firstIndex);
  }

  @Override
  public boolean truncateSuffix(long lastIndexKept) {
    tail.clear();
    lastIndex = lastIndexKept;
    return log.write(
        List.of(
            entries.delete(lastIndexKept + 1, Long.MAX_VALUE),
            configurations.delete(lastIndexKept + 1, Long.MAX_VALUE)));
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
    return log.write(
        List.of(
            start.put(0, Tenancy.bytes(index)),
            entries.delete(0, deleteBefore),
            configurations.delete(0, deleteBefore)));
  }

  @Override
  public void shutdown() {}
}
