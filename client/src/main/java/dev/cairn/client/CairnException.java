package dev.cairn.client;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.net.CallException;

/** An operation that has no result. Its {@link #reason} says whether it may have taken effect. */
public final class CairnException extends RuntimeException {
  /** Why there is no result. Only {@link #OUTCOME_UNKNOWN} leaves the data in doubt. */
  public enum Reason {
    /** Not applied, and repeating it cannot help: for instance, adding to a value that is text. */
    INVALID,
    /** Not applied: the namespace has not been created, or has been dropped. */
    NO_SUCH_NAMESPACE,
    /** Not applied: there is no such node or shard. */
    NOT_FOUND,
    /** Not applied: the placement driver will not do that as things are. */
    REFUSED,
    /** Not applied: the cluster or this client was overloaded until the deadline. */
    BUSY,
    /** Not applied: a disk is nearly full, or the namespace is at its quota. Deletes still work. */
    FULL,
    /** Not applied: the namespace takes no writes. */
    READ_ONLY,
    /**
     * Not applied: the key's home is a unit that the client was not given. The message says where.
     */
    NOT_HOME,
    /** Not applied: the credentials are missing or wrong, or the user lacks the right. */
    DENIED,
    /** A watch cannot go on, as changes that it has not seen are no longer kept. */
    CURSOR_LOST,
    /** Not applied: no leader could be reached before the deadline. */
    UNAVAILABLE,
    /**
     * The write may have been applied, or may still be, though never after a later write to its key
     * from this client.
     */
    OUTCOME_UNKNOWN
  }

  /** Why there is no result. */
  private final Reason reason;

  CairnException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  static CairnException of(Result.Refused refused) {
    return new CairnException(
        switch (refused.refusal()) {
          case NOT_HOME -> Reason.NOT_HOME;
          case NOT_COPIED -> Reason.UNAVAILABLE;
          case NO_ROOM, OVER_QUOTA -> Reason.FULL;
          case READ_ONLY -> Reason.READ_ONLY;
          case NOT_RESTORING -> Reason.REFUSED;
          case NO_NAMESPACE -> Reason.NO_SUCH_NAMESPACE;
          case FEED_REPLACED, PAST_RETENTION -> Reason.CURSOR_LOST;
          case HAS_SUB_KEYS,
              HAS_VALUE,
              WRONG_TYPE,
              NAME_TOO_LARGE,
              ANSWERS_TOO_MUCH,
              WORKS_TOO_MUCH,
              NO_CROSSING,
              FAULT,
              NOT_A_NUMBER,
              TOO_LARGE,
              WRITES_TOO_MUCH,
              NO_FEED ->
              Reason.INVALID;
        },
        refused.message());
  }

  /** The failure of a call whose last attempt ended in {@code last}. */
  static CairnException after(CallException last, boolean mayHaveApplied) {
    if (mayHaveApplied) {
      return new CairnException(
          Reason.OUTCOME_UNKNOWN,
          "the write may or may not have been applied (" + last.getMessage() + ")");
    }
    return switch (last.fault()) {
      case INVALID -> new CairnException(Reason.INVALID, last.getMessage());

      case DENIED -> new CairnException(Reason.DENIED, last.getMessage());
      case BUSY ->
          new CairnException(Reason.BUSY, "the cluster is busy (" + last.getMessage() + ")");
      default ->
          new CairnException(
              Reason.UNAVAILABLE, "the cluster is unavailable (" + last.getMessage() + ")");
    };
  }

  /** {@return why there is no result} */
  public Reason reason() {
    return reason;
  }
}
