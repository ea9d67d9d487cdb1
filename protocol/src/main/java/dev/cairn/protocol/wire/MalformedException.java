package dev.cairn.protocol.wire;

/** Thrown for bytes that are not an encoding of the expected type. */
public final class MalformedException extends IllegalArgumentException {
  public MalformedException(String message) {
    super(message);
  }

  MalformedException(String message, Throwable cause) {
    super(message, cause);
  }
}
