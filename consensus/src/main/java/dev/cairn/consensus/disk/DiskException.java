package dev.cairn.consensus.disk;

import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** A failed or damaged disk. A node that meets one while running stops. */
public final class DiskException extends RuntimeException {
  private final boolean damage;

  /** For data that is not what was written. */
  public DiskException(String message) {
    super(message);
    this.damage = true;
  }

  public DiskException(String message, Throwable cause) {
    super(message + ": " + cause.getMessage(), cause);
    this.damage =
        cause instanceof RocksDBException rocks
            && rocks.getStatus() != null
            && rocks.getStatus().getCode() == Status.Code.Corruption;
  }

  /** Whether stored data is wrong, as opposed to a read or write having failed. */
  public boolean isDamage() {
    return damage;
  }
}
