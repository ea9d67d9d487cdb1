package dev.cairn.protocol.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.protostuff.Tag;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A password's PBKDF2 hash, with HMAC-SHA-512. The salt and the hash are in Base64. */
public record Password(@Tag(1) String salt, @Tag(2) int iterations, @Tag(3) String hash) {
  private static final int MIN_CHARS = 8;
  private static final int MAX_BYTES = 256;
  private static final int ITERATIONS = 210_000;
  private static final int SALT_BYTES = 16;
  private static final int HASH_BITS = 512;

  /** Matches nothing, and takes as long to say so as any other. */
  static final Password NONE = new Password("none", ITERATIONS, "");

  public Password {
    if (salt.isEmpty()
        || salt.length() + hash.length() > MAX_BYTES
        || iterations < 1
        || iterations > 10 * ITERATIONS) {
      throw new IllegalArgumentException("the password's hash is malformed");
    }
  }

  /** Hashes a new password, which is slow on purpose. */
  public static Password of(String text) {
    check(text);
    byte[] random = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(random);
    String salt = Base64.getEncoder().encodeToString(random);
    return new Password(salt, ITERATIONS, derive(text, salt, ITERATIONS));
  }

  public static void check(String text) {
    if (text.length() < MIN_CHARS || text.getBytes(UTF_8).length > MAX_BYTES) {
      throw new IllegalArgumentException(
          "a password has at least "
              + MIN_CHARS
              + " characters, and at most "
              + MAX_BYTES
              + " bytes");
    }
  }

  boolean matches(String text) {
    return MessageDigest.isEqual(
        derive(text, salt, iterations).getBytes(UTF_8), hash.getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "a password";
  }

  private static String derive(String text, String salt, int iterations) {
    try {
      return Base64.getEncoder()
          .encodeToString(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                  .generateSecret(
                      new PBEKeySpec(
                          text.toCharArray(), salt.getBytes(UTF_8), iterations, HASH_BITS))
                  .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JVM has PBKDF2", e);
    }
  }
}
