package dev.cairn.protocol.data;

import dev.cairn.protocol.unit.Linkage;
import io.protostuff.Tag;
import java.util.Objects;

/**
 * What reads of a linked namespace see, if it is not the data of each slot's home.
 *
 * @param shelf for what is stranded, which forced switch it was
 */
public record View(@Tag(1) Kind kind, @Tag(2) int shelf) {
  public static final View LOCAL = new View(Kind.COPY, 0);

  /** All are of the unit that is asked. */
  public enum Kind {
    /** Its copy, which may be behind. */
    COPY,
    /** The keys that it had written and not shipped when it lost their slots by force. */
    STRANDED,
    /** Likewise those that it had deleted, with empty values. */
    STRANDED_DELETES
  }

  public View {
    Objects.checkIndex(shelf, Linkage.SHELVES);
  }
}
