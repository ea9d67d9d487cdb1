package dev.cairn.protocol.net;

/** Why a call failed. Only {@link #UNKNOWN} leaves open whether it took effect. */
public enum Fault {
  /** The request is wrong, and repeating it cannot help. */
  INVALID,
  /** The node has no room for the request now. */
  BUSY,

  /** No connection could be made, so nothing was sent. */
  UNREACHABLE,
  /** The node cannot serve the request now, for instance because it does not lead. */
  UNAVAILABLE,
  /** The node at that address belongs to another cluster, or is not the node that was meant. */
  STRANGER,
  /** The request may or may not have taken effect. */
  UNKNOWN,
  /** The caller is not known, or lacks the right. */
  DENIED;

  /** Whether repeating the call cannot help. */
  public boolean isFinal() {
    return this == INVALID || this == DENIED;
  }
}
