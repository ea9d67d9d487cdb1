package dev.cairn.store.mdb;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Chooses what leaves the cache, after S3-FIFO (SOSP '23). A new item is on probation, in a tenth
 * of the room, and leaves unless it is used there. So a scan pushes out nothing else. The rest go
 * round a queue, and spend one use in each turn. For one thread at a time.
 */
final class Eviction {

  /** Bounds the time that one eviction takes when all are in use. */
  private static final int MAX_REPRIEVES = 1_024;

  private final Queue<CacheItem> probation = new ArrayDeque<>();
  private final Queue<CacheItem> main = new ArrayDeque<>();
  private final long capacityBytes;
  private final Consumer<CacheItem> remove;
  private long probationBytes;
  private long mainBytes;

  /** Traces of the keys that failed probation lately. One that comes back is spared another. */
  private char[] ghosts = new char[1];

  Eviction(long capacityBytes, Consumer<CacheItem> remove) {
    this.capacityBytes = capacityBytes;
    this.remove = remove;
  }

  /** Whether an item of this size is worth all that it would push out. */
  boolean admits(long size) {
    return size + Mdb.OVERHEAD_BYTES <= capacityBytes / 2;
  }

  void add(CacheItem item) {
    boolean roomy = mainBytes + weight(item) <= capacityBytes - capacityBytes / 10;
    enter(item, !roomy && ghosts[ghost(item)] != trace(item));
    trim();
  }

  void resized(CacheItem item, int moreBytes) {
    count(item, moreBytes);
    trim();
  }

  void removeIf(Predicate<CacheItem> unwanted) {
    for (Queue<CacheItem> queue : List.of(probation, main)) {
      queue.removeIf(item -> {
        boolean leaves = unwanted.test(item);
        if (leaves) {
          count(item, -weight(item));
          remove.accept(item);
        }
        return leaves;
      });
    }
  }

  private void trim() {
    for (int reprieves = 0; probationBytes + mainBytes > capacityBytes; ) {
      CacheItem item = (probationBytes > capacityBytes / 10 ? probation : main).remove();
      count(item, -weight(item));
      if (item.spendUse() && reprieves++ < MAX_REPRIEVES) {
        enter(item, false);
      } else {
        remove.accept(item);
        if (item.onProbation) {
          haunt(item);
        }
      }
    }
  }

  private void enter(CacheItem item, boolean onProbation) {
    item.onProbation = onProbation;
    (onProbation ? probation : main).add(item);
    count(item, weight(item));
  }

  private void count(CacheItem item, long bytes) {
    if (item.onProbation) {
      probationBytes += bytes;
    } else {
      mainBytes += bytes;
    }
  }

  private void haunt(CacheItem item) {
    if (ghosts.length <= main.size() / 2) {
      ghosts = new char[Integer.highestOneBit(main.size())];
    }
    ghosts[ghost(item)] = trace(item);
  }

  private int ghost(CacheItem item) {
    return item.tag & (ghosts.length - 1);
  }

  private static char trace(CacheItem item) {
    return (char) (item.tag >>> Character.SIZE | 1);
  }

  private static long weight(CacheItem item) {
    return (long) item.size() + Mdb.OVERHEAD_BYTES;
  }
}
