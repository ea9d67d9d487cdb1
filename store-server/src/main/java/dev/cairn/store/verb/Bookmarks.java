package dev.cairn.store.verb;

import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Overlay;
import java.util.OptionalLong;

/** Where scans go on. One that is forgotten starts over, which a scan's promises allow. */
public interface Bookmarks {
  /** For the log, whose replicas must all answer alike: a scan gives everything at once. */
  Bookmarks NONE =
      new Bookmarks() {
        @Override
        public OptionalLong keep(Key scanned, byte[] next) {
          return OptionalLong.empty();
        }

        @Override
        public byte[] find(Key scanned, long handle) {
          return Overlay.ABSENT;
        }
      };

  /** Handles are positive and below this, so that a cursor with its slot is exact in a double. */
  long HANDLES = 1L << 39;

  /** A handle for a place in a collection or a slot, unless none are kept. */
  OptionalLong keep(Key scanned, byte[] next);

  /** The place, or the start. */
  byte[] find(Key scanned, long handle);
}
