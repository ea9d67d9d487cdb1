package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A separate key space. Its three numbers come from one sequence, and none is given out twice.
 *
 * @param id what requests call it, for life
 * @param generation what its keys are stored under, until it is cleared
 * @param feed what its changes are stored under, or 0 if it keeps none
 * @param cache whether its engine is {@code mdb}, the leaders' memory
 */
public record NamespaceInfo(
    @Tag(1) String name,
    @Tag(2) int id,
    @Tag(3) int generation,
    @Tag(4) int feed,
    @Tag(5) boolean cache,
    @Tag(6) Map<NamespaceSetting, Long> settings) {
  public static final String DEFAULT = "default";
  public static final int DEFAULT_ID = 1;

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

  /** A setting's value, which is 0 for none. */
  public long get(NamespaceSetting setting) {
    return settings.getOrDefault(setting, 0L);
  }

  public boolean isRateLimited() {
    return !settings.isEmpty()
        && (get(NamespaceSetting.MAX_OPS) != 0 || get(NamespaceSetting.MAX_BYTES) != 0);
  }

  /** Whether the size of its keys and values is counted, which costs each write a read. */
  public boolean isCounted() {
    return cache || get(NamespaceSetting.QUOTA) != 0;
  }
}
