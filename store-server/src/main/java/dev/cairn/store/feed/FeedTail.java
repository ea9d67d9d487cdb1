package dev.cairn.store.feed;

import dev.cairn.protocol.data.Result;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.FeedReading;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A shard's newest changes, of all its feeds, for the watchers that keep up. Thread-safe. */
public final class FeedTail {
  private static final int MAX_BYTES = 1 << 20;
  private static final int OVERHEAD_BYTES = 160;

  private final NavigableMap<Long, Map.Entry<Key, byte[]>> byVersion = new TreeMap<>();
  private long bytes;

  /** Every change after the one version and up to the other is here. */
  private long floorVersion;

  private long lastVersion;

  public FeedTail(long lastVersion) {
    restartAt(lastVersion);
  }

  /** For a shard whose data has been replaced. */
  public synchronized void restartAt(long version) {
    byVersion.clear();
    bytes = 0;
    floorVersion = version;
    lastVersion = version;
  }

  /** Takes the changes of one log entry, and gives the feeds that they belong to. */
  public synchronized Set<Integer> add(Applied applied) {
    Set<Integer> feeds = new HashSet<>();
    applied
        .changes()
        .forEach((key, value) -> {
          if (Kind.CHANGE.has(key) && Layout.number(key) > lastVersion) {
            byVersion.put(Layout.number(key), Map.entry(key, value));
            bytes += value.length + OVERHEAD_BYTES;
            feeds.add(Kind.generation(key));
          }
        });
    lastVersion = applied.state().lastVersion();
    while (bytes > MAX_BYTES) {
      var oldest = byVersion.pollFirstEntry();
      floorVersion = oldest.getKey();
      bytes -= oldest.getValue().getValue().length + OVERHEAD_BYTES;
    }
    return feeds;
  }

  /** The page, or null if it begins before what is here. */
  public Result.@Nullable Changes read(FeedReading reading, long after) {
    List<Map.Entry<Key, byte[]>> newest;
    long upTo;
    synchronized (this) {
      if (after < floorVersion) {
        return null;
      }
      newest = List.copyOf(byVersion.tailMap(after, false).values());
      upTo = lastVersion;
    }
    return reading.inOrder(newest, upTo);
  }
}
