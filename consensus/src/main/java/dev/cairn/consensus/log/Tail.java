package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.entity.LogEntry;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The newest entries of a log. JRaft drops an entry from memory once it is applied, yet reads it
 * again for every heartbeat and for the slower follower. Thread-safe.
 */
final class Tail {
  private static final long MAX_BYTES = 1 << 20;

  /** More would only live long enough for the collector to copy them. */
  private static final int MAX_ENTRIES = 256;

  private final Map<Long, LogEntry> entries = new HashMap<>();
  private long firstIndex;
  private long bytes;

  synchronized @Nullable LogEntry get(long index) {
    return entries.get(index);
  }

  /** Adds the log's new last entry, which stays whatever its size. */
  synchronized void add(LogEntry entry) {
    if (entries.isEmpty()) {
      firstIndex = entry.getId().getIndex();
    }
    entries.put(entry.getId().getIndex(), entry);
    bytes += entry.estimatedSize();
    while (entries.size() > (bytes > MAX_BYTES ? 1 : MAX_ENTRIES)) {
      bytes -= requireNonNull(entries.remove(firstIndex++)).estimatedSize();
    }
  }

  synchronized void clear() {
    entries.clear();
    bytes = 0;
  }
}
