package dev.cairn.protocol.data;

/** What reads of a linked namespace see, if it is not the data of each slot's home. */
public enum View {
  /** This unit's copy, which may be behind. */
  LOCAL,
  /** The keys that it had written and not shipped when it lost their slots by force. */
  STRANDED,
  /** Likewise those that it had deleted, with empty values. */
  STRANDED_DELETES
}
