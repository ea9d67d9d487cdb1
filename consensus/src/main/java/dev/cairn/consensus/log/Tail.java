package dev.cairn.consensus.log;

import com.alipay.sofa.jraft.entity.LogEntry;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The newest entries of a log. JRaft drops an entry from memory once it is applied, yet reads it
 * again for every heartbeat and for the slower follower. Thread-safe.
 */
final class Tail {
  private static final long MAX_BYTES = 1 << 20;

  private final NavigableMap<Long, LogEntry> entries = new TreeMap<>();
  private long bytes;

  synchronized @Nullable LogEntry get(long index) {
    return entries.get(index);
  }

  /** Adds the log's new last entry, which stays whatever its size. */
  synchronized void add(LogEntry entry) {
    entries.put(entry.getId().getIndex(), entry);
    bytes += entry.estimatedSize();
    while (bytes > MAX_BYTES && entries.size() > 1) {
      bytes -= entries.pollFirstEntry().getValue().estimatedSize();
    }
  }

  synchronized void clear() {
    entries.clear();
    bytes = 0;
  }
}
