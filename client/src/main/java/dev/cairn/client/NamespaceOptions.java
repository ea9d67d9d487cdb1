package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Settings to give a namespace. Those that are not named stay as they are. Immutable. */
public final class NamespaceOptions {
  final boolean cache;
  final Map<NamespaceSetting, Long> settings;

  NamespaceOptions(boolean cache, Map<NamespaceSetting, Long> settings) {
    NamespaceSetting.check(settings, cache);
    this.cache = cache;
    this.settings = settings;
  }

  /** {@return options that name nothing: a new namespace is then durable, and has no limits} */
  public static NamespaceOptions none() {
    return new NamespaceOptions(false, Map.of());
  }

  /**
   * {@return options for a new namespace on the {@code mdb} engine} It lives in its leaders' memory
   * alone. It may lose any key at any time, but never returns one that was overwritten or deleted.
   */
  public static NamespaceOptions cache() {
    return new NamespaceOptions(true, Map.of());
  }

  /**
   * Limits its size. A durable namespace then refuses to grow, and a cache evicts its coldest keys.
   *
   * @param bytes of keys and values, or 0 for no limit
   * @return the options
   */
  public NamespaceOptions quota(long bytes) {
    return with(NamespaceSetting.QUOTA, bytes);
  }

  /**
   * Limits its operations. Clients wait as they are told, and fail as {@code BUSY} at their
   * deadline.
   *
   * @param perSecond over the whole cluster, or 0 for no limit
   * @return the options
   */
  public NamespaceOptions maxOps(long perSecond) {
    return with(NamespaceSetting.MAX_OPS, perSecond);
  }

  /**
   * Limits the bytes of keys and values that are written and read, as {@link #maxOps} does.
   *
   * @param perSecond over the whole cluster, or 0 for no limit
   * @return the options
   */
  public NamespaceOptions maxBytes(long perSecond) {
    return with(NamespaceSetting.MAX_BYTES, perSecond);
  }

  /**
   * Refuses or allows writes. Keys expire either way.
   *
   * @param readOnly whether to refuse them
   * @return the options
   */
  public NamespaceOptions readOnly(boolean readOnly) {
    return with(NamespaceSetting.READ_ONLY, readOnly ? 1 : 0);
  }

  /**
   * Keeps a change feed, which watches need.
   *
   * @param kept how long a change is kept, or zero to end the feed
   * @return the options
   */
  public NamespaceOptions changes(Duration kept) {
    return with(NamespaceSetting.CHANGES, MILLISECONDS.convert(kept));
  }

  /**
   * Lets copies of a key answer gets without asking its leader. Those gets are then not
   * linearizable.
   *
   * @param bound how long ago the answer may last have been true, or zero for linearizable gets
   * @return the options
   */
  public NamespaceOptions maxStaleness(Duration bound) {
    return with(NamespaceSetting.MAX_STALENESS, MILLISECONDS.convert(bound));
  }

  /**
   * Turns the local cache of running and future clients on for it, or leaves that to each again.
   *
   * @param on whether to turn it on
   * @return the options
   */
  public NamespaceOptions localCache(boolean on) {
    return with(NamespaceSetting.LOCAL_CACHE, on ? 1 : 0);
  }

  /**
   * Ties a cache to a durable namespace, so that any change of a key there, from this unit or
   * another, removes that key from the cache.
   *
   * @param durable that namespace, or null to end the tie
   * @return the options
   */
  public NamespaceOptions tiedTo(@Nullable NamespaceInfo durable) {
    if (durable != null && durable.cache()) {
      throw new IllegalArgumentException("a cache can be tied only to an ldb namespace");
    }
    return with(NamespaceSetting.TIED_TO, durable == null ? 0 : durable.id());
  }

  /**
   * Names several settings at once.
   *
   * @param settings as a {@link NamespaceInfo} has them
   * @return the options
   */
  public static NamespaceOptions of(Map<NamespaceSetting, Long> settings) {
    return new NamespaceOptions(false, new TreeMap<>(settings));
  }

  /** Refuses settings that a namespace of that engine cannot have. */
  void check(boolean isCache) {
    NamespaceSetting.check(settings, isCache);
    if (!isCache && settings.getOrDefault(NamespaceSetting.TIED_TO, 0L) != 0) {
      throw new IllegalArgumentException("only an mdb namespace can be tied to another");
    }
  }

  private NamespaceOptions with(NamespaceSetting setting, long value) {
    Map<NamespaceSetting, Long> changed = new TreeMap<>(settings);
    changed.put(setting, value);
    return new NamespaceOptions(cache, changed);
  }
}
