package dev.cairn.store.storage;

import java.io.File;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a disk is down to its reserve, which is kept so that deletes can still be logged and
 * compacted. Thread-safe.
 */
public final class DiskRoom {
  private static final Logger LOG = LoggerFactory.getLogger(DiskRoom.class);
  private static final long MAX_RESERVE_BYTES = 1 << 30;

  private final File directory;
  private volatile boolean low;
  private volatile long spareBytes;

  public DiskRoom(Path directory) {
    this.directory = directory.toFile();
  }

  public boolean isLow() {
    return low;
  }

  /** What is free beyond twice the reserve, so that moves never fill a disk to the brim. */
  public long spareBytes() {
    return spareBytes;
  }

  /** Looks at the disk again. Blocks, on one thread at a time. */
  public void measure() {
    long reserveBytes = Math.min(MAX_RESERVE_BYTES, directory.getTotalSpace() / 10);
    boolean wasLow = low;
    long freeBytes = directory.getUsableSpace();
    spareBytes = freeBytes - 2 * reserveBytes;
    low = freeBytes < reserveBytes;
    if (low && !wasLow) {
      LOG.warn(
          "Less than {} MiB of disk is free: the shards led here take only deletes",
          reserveBytes >> 20);
    } else if (wasLow && !low) {
      LOG.info("The disk has room again");
    }
  }
}
