package dev.cairn.consensus.disk;

/** A failed or damaged disk. A node that meets one while running stops. */
public final class DiskException extends RuntimeException {
  private final boolean damage;

  /** For data that is not what was written. */
  public DiskException(String message) {
    super(message);
    this.damage = true;
  }

  /** For a read or write that failed. */
  public DiskException(String message, Throwable cause) {
    this(message, cause, false);
  }

  public DiskException(String message, Throwable cause, boolean damage) {
    super(message + ": " + cause.getMessage(), cause);
    this.damage = damage;
  }

  /** Whether stored data is wrong, as opposed to a read or write having failed. */
  public boolean isDamage() {
    return damage;
  }
}
