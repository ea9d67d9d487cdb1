package dev.cairn.client;

import dev.cairn.protocol.data.Result;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one I/O thread knows of keys, in bounded memory. Those read longest ago go first. */
final class Copies {
  private static final int OVERHEAD_BYTES = 320;

  /** Who keeps the copies, which decides what is kept. */
  enum Keeper {
    /** A client with its local cache off, which keeps only its knowledge of hot zones. */
    CLIENT,
    CACHING_CLIENT,
    PROXY,
    ZONE
  }

  /** A key in a namespace. Its buffer is only compared. */
  record Name(int namespace, ByteBuffer key) {}

  /** What is known of one key. */
  static final class Copy {
    /** The leader's last answer, if it is kept. */
    @Nullable Result held;

    /** When the question was sent that got that answer. */
    long askedNanos;

    boolean worthKeeping;
    boolean spread;

    // What has been served since the leader last heard.
    long reads;
    long requests;
    long bytes;
  }

  final Keeper keeper;
  private final Map<Name, Copy> byName = new LinkedHashMap<>(16, 0.75f, true);
  private final long capacityBytes;
  private long bytes;

  Copies(Keeper keeper, long capacityBytes) {
    this.keeper = keeper;
    this.capacityBytes = capacityBytes;
  }

  /** For a client that reads no values. */
  static Copies none() {
    return new Copies(Keeper.CLIENT, 0);
  }

  boolean isEmpty() {
    return byName.isEmpty();
  }

  @Nullable Copy find(Name name) {
    return byName.get(name);
  }

  Copy open(Name name) {
    Copy copy = byName.get(name);
    if (copy == null) {
      copy = new Copy();
      byName.put(name, copy);
      grow(weight(name, copy));
    }
    return copy;
  }

  /** Keeps an answer or none. One that would push out most others is not kept. */
  void hold(Name name, @Nullable Result answer, long askedNanos) {
    Copy copy = open(name);
    if (!byName.containsKey(name)) {
      return; // There is no room even for its name.
    }
    bytes -= weight(name, copy);
    copy.held = answer != null && answer.sizeBytes() <= capacityBytes / 2 ? answer : null;
    copy.askedNanos = askedNanos;
    grow(weight(name, copy));
  }

  void forget(Name name) {
    Copy gone = byName.remove(name);
    bytes -= gone == null ? 0 : weight(name, gone);
  }

  void forget(int namespace) {
    byName.keySet().stream()
        .filter(name -> name.namespace == namespace)
        .toList()
        .forEach(this::forget);
  }

  private void grow(long moreBytes) {
    bytes += moreBytes;
    while (bytes > capacityBytes) {
      forget(byName.keySet().iterator().next());
    }
  }

  private static long weight(Name name, Copy copy) {
    return (long) OVERHEAD_BYTES
        + name.key.remaining()
        + (copy.held == null ? 0 : copy.held.sizeBytes());
  }
}
