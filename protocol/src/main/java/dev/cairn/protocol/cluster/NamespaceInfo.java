package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.regex.Pattern;

/**
 * A separate key space.
 *
 * @param generation the number under which its keys are stored, never given out twice
 */
public record NamespaceInfo(@Tag(1) String name, @Tag(2) int generation) {
  public static final String DEFAULT = "default";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

  public NamespaceInfo {
    checkName(name);
  }

  public static void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a namespace's name is 1 to 64 letters, digits, '_', '.' or '-', and starts with a letter or digit");
    }
  }
}
