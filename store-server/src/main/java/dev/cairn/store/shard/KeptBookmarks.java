package dev.cairn.store.shard;

import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.verb.Bookmarks;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/** The newest places of a node's scans, in bounded memory. Thread-safe. */
public final class KeptBookmarks implements Bookmarks {
  private static final long MAX_BYTES = 8 << 20;
  private static final int OVERHEAD_BYTES = 200;

  private record Name(Key scanned, long handle) {}

  /** Every page has a handle of its own, as a cursor may be used twice. The oldest go first. */
  private final Map<Name, byte[]> places = new LinkedHashMap<>();

  private long bytes;

  @Override
  public synchronized OptionalLong keep(Key scanned, byte[] next) {
    Name name = new Name(scanned, ThreadLocalRandom.current().nextLong(1, HANDLES));
    places.put(name, next);
    bytes += weight(name, next);
    for (var oldest = places.entrySet().iterator(); bytes > MAX_BYTES; oldest.remove()) {
      Map.Entry<Name, byte[]> place = oldest.next();
      bytes -= weight(place.getKey(), place.getValue());
    }
    return OptionalLong.of(name.handle);
  }

  @Override
  public synchronized byte[] find(Key scanned, long handle) {
    return places.getOrDefault(new Name(scanned, handle), Overlay.ABSENT);
  }

  private static int weight(Name name, byte[] place) {
    return OVERHEAD_BYTES + name.scanned.bytes().length + place.length;
  }
}
