package dev.cairn.consensus.disk;

/** A failed or damaged disk. A node that meets one while running stops. */
public final class DiskException extends RuntimeException {
  public DiskException(String message) {
    super(message);
  }

  public DiskException(String message, Throwable cause) {
    super(message + ": " + cause.getMessage(), cause);
  }
}
