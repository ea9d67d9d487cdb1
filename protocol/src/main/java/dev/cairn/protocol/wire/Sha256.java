package dev.cairn.protocol.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The one hash that Cairn takes of data. */
public final class Sha256 {
  private Sha256() {}

  public static MessageDigest create() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
