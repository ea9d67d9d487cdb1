package dev.cairn.client;

import dev.cairn.protocol.data.Write;

/** The condition of a conditional write. */
public final class Expect {
  private static final Expect ABSENT = new Expect(Write.ABSENT);

  final long version;

  private Expect(long version) {
    this.version = version;
  }

  /** {@return the condition that the key is missing, which is the way to create one} */
  public static Expect absent() {
    return ABSENT;
  }

  /**
   * The condition that the key exists at a version.
   *
   * @param version from {@link Entry#version} or a put
   * @return the condition
   * @throws IllegalArgumentException if the version is not positive
   */
  public static Expect version(long version) {
    if (version < 1) {
      throw new IllegalArgumentException("a version is positive, and " + version + " is not");
    }
    return new Expect(version);
  }
}
