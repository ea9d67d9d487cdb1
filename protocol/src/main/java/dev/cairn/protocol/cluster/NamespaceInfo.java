package dev.cairn.protocol.cluster;

import dev.cairn.protocol.unit.Linkage;
import io.protostuff.Tag;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A separate key space. Its numbers come from one sequence, and none is given out twice.
 *
 * @param id what requests call it, for life
 * @param generation what its keys are stored under, until it is cleared
 * @param feed what its changes are stored under, or 0 if it keeps none
 * @param cache whether its engine is {@code mdb}, the leaders' memory
 * @param link its part in other units, if it has any
 * @param incoming what a backup is being stored under, until that takes the place of its keys, or 0
 */
public record NamespaceInfo(
    @Tag(1) String name,
    @Tag(2) int id,
    @Tag(3) int generation,
    @Tag(4) int feed,
    @Tag(5) boolean cache,
    @Tag(6) Map<NamespaceSetting, Long> settings,
    @Tag(7) @Nullable Linkage link,
    @Tag(8) int incoming) {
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

  /** The numbers under which it stores anything. */
  public IntStream generations() {
    return (link == null
            ? IntStream.of(generation, feed, incoming)
            : IntStream.concat(
                IntStream.of(generation, feed, link.journal()),
                IntStream.rangeClosed(link.stranded(), link.lastShelf())))
        .filter(number -> number != 0);
  }

  public NamespaceInfo storedUnder(int newGeneration, int newFeed) {
    return new NamespaceInfo(name, id, newGeneration, newFeed, cache, settings, link, 0);
  }

  NamespaceInfo with(@Nullable Linkage changed) {
    return new NamespaceInfo(name, id, generation, feed, cache, settings, changed, incoming);
  }

  NamespaceInfo receivingUnder(int number) {
    return new NamespaceInfo(name, id, generation, feed, cache, settings, link, number);
  }

  public boolean isReadOnly() {
    return incoming != 0 || get(NamespaceSetting.READ_ONLY) != 0;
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
