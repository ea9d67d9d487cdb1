package dev.cairn.protocol.net;

import io.protostuff.Tag;

/** A user's name and password. */
public record Credentials(@Tag(1) String user, @Tag(2) String password) {
  @Override
  public String toString() {
    return user;
  }
}
