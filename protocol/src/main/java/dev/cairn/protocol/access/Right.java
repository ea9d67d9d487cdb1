package dev.cairn.protocol.access;

/** What a user may do with a namespace. Each includes those before it. */
public enum Right {
  READ,
  WRITE,
  ADMIN;

  public boolean includes(Right other) {
    return compareTo(other) >= 0;
  }
}
