package dev.cairn.store.mdb;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * A hash index after "HotRing: A Hotspot-Aware In-Memory Key-Value Store" (FAST '20). Each bucket
 * is a ring in order, so a search can begin anywhere in it and still knows where to stop. That lets
 * the bucket point at its hottest item, which it does by moving now and then to one that was just
 * found.
 *
 * <p>Thread-safe. A read waits for a lock only if a write overlaps it.
 */
@SuppressWarnings("ReferenceEquality") // Rings are made of the items themselves.
final class HotRing {
  private static final int FINDS_PER_MOVE = 32;

  private final StampedLock lock = new StampedLock();
  private @Nullable CacheItem[] heads = new CacheItem[16];
  private int count;

  /** A copy of a key's value. */
  byte @Nullable [] get(int tag, byte[] key) {
    long stamp = lock.tryOptimisticRead();
    CacheItem head = head(tag);
    CacheItem item = find(head, tag, key);
    byte[] value = item == null ? null : item.value();
    if (!lock.validate(stamp)) {
      return getUnderLock(tag, key);
    } else if (item != null) {
      item.use();
      if (item != head && ThreadLocalRandom.current().nextInt(FINDS_PER_MOVE) == 0) {
        moveHead(item, stamp);
      }
    }
    return value;
  }

  /** Reads the item that most likely has a tag, and gives a number of no meaning. */
  int warm(int tag) {
    CacheItem head = head(tag);
    CacheItem next = head == null ? null : head.next;
    return head == null || next == null ? 0 : (head.tag == tag ? head : next).warm();
  }

  /** Sets a key's value if it is here, and says false if it cannot, as the size differs. */
  boolean overwrite(int tag, byte[] key, byte[] value) {
    long stamp = lock.writeLock();
    try {
      CacheItem item = find(head(tag), tag, key);
      if (item != null && item.hasRoomFor(value)) {
        item.set(value);
      }
      return item == null || item.hasRoomFor(value);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Nullable CacheItem item(int tag, byte[] key) {
    long stamp = lock.readLock();
    try {
      return find(head(tag), tag, key);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  void set(CacheItem item, byte[] value) {
    long stamp = lock.writeLock();
    try {
      item.set(value);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  /** Adds an item whose key is not here. */
  void add(CacheItem item) {
    long stamp = lock.writeLock();
    try {
      if (count >= heads.length) {
        grow();
      }
      link(item);
      count++;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  void remove(CacheItem item) {
    long stamp = lock.writeLock();
    try {
      CacheItem before = item;
      while (before.next != item) {
        before = requireNonNull(before.next);
      }
      before.next = item.next;
      if (head(item.tag) == item) {
        heads[bucket(item.tag)] = before == item ? null : item.next;
      }
      count--;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private byte @Nullable [] getUnderLock(int tag, byte[] key) {
    long stamp = lock.readLock();
    try {
      CacheItem item = find(head(tag), tag, key);
      return item == null ? null : item.value();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  /** Does nothing if there has been a write since the item was found. */
  private void moveHead(CacheItem item, long readStamp) {
    long stamp = lock.tryConvertToWriteLock(readStamp);
    if (stamp != 0) {
      heads[bucket(item.tag)] = item;
      lock.unlockWrite(stamp);
    }
  }

  private @Nullable CacheItem head(int tag) {
    @Nullable CacheItem[] table = heads;
    return table[tag & (table.length - 1)];
  }

  private int bucket(int tag) {
    return tag & (heads.length - 1);
  }

  /** Ends on any cycle of items, so also on a ring that is being changed. */
  private static @Nullable CacheItem find(@Nullable CacheItem head, int tag, byte[] key) {
    CacheItem at = head;
    int order = at == null ? 0 : at.compareTo(tag, key);
    while (at != null && order != 0) {
      CacheItem next = at.next;
      if (next == null || next == at) {
        return null;
      }
      int nextOrder = next.compareTo(tag, key);
      if (nextOrder != 0 && liesBetween(at, order, next, nextOrder)) {
        return null;
      }
      at = next;
      order = nextOrder;
    }
    return at;
  }

  /** Whether a key belongs between two neighbours, given how each compares to it. */
  private static boolean liesBetween(CacheItem item, int order, CacheItem next, int nextOrder) {
    return item.precedes(next) ? order < 0 && nextOrder > 0 : order < 0 || nextOrder > 0;
  }

  private void link(CacheItem item) {
    CacheItem before = head(item.tag);
    if (before == null) {
      item.next = item;
      heads[bucket(item.tag)] = item;
      return;
    }
    CacheItem next = requireNonNull(before.next);
    while (!liesBetween(
        before, before.precedes(item) ? -1 : 1, next, next.precedes(item) ? -1 : 1)) {
      before = next;
      next = requireNonNull(before.next);
    }
    item.next = next;
    before.next = item;
  }

  /** Each ring becomes two, and its head stays the head of one. */
  private void grow() {
    @Nullable CacheItem[] old = heads;
    heads = new CacheItem[2 * old.length];
    for (CacheItem head : old) {
      for (CacheItem at = head; at != null; ) {
        CacheItem next = at.next;
        link(at);
        at = next == head ? null : next;
      }
    }
  }
}
