package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;

/** Why a command was not carried out. */
public enum Refusal {
  NO_ROOM("the shard's leader is short of disk space"),
  OVER_QUOTA("the namespace has reached its quota"),
  READ_ONLY("the namespace is read-only, or is being restored"),

  NO_NAMESPACE("the namespace has been dropped"),
  HAS_SUB_KEYS("the key has sub-keys, and no value of its own"),
  HAS_VALUE("the key has a value, and so no sub-keys"),
  WRONG_TYPE("the key holds a list, a set or a sorted set"),
  NOT_A_NUMBER("the value is not a 64-bit decimal number"),
  TOO_LARGE("the value would pass the limit of " + (Limits.MAX_VALUE_BYTES >> 20) + " MiB"),
  NO_FEED("the namespace keeps no change feed"),
  FEED_REPLACED(
      "the cursor is of another change feed: the namespace has been cleared, or its feed was off"),
  PAST_RETENTION("the cursor is older than the changes that the namespace keeps"),
  WRITES_TOO_MUCH(
      "it would store more than " + (Limits.MAX_BATCH_WRITTEN_BYTES >> 20) + " MiB at once"),
  NAME_TOO_LARGE(
      "a field or member would pass the limit of " + (Limits.MAX_KEY_BYTES >> 10) + " KiB"),
  ANSWERS_TOO_MUCH(
      "the reply would pass the limit of "
          + (Limits.MAX_ANSWER_BYTES >> 20)
          + " MiB; ask for less at a time"),
  WORKS_TOO_MUCH("the command would hold or read too much at once; ask for less at a time"),
  NO_CROSSING(
      "keys cannot pass out of a cache, nor into a cache or a namespace that is linked or has a quota"),
  NOT_HOME("this unit is not the key's home"),
  NOT_COPIED("this unit has yet to copy the key's slot"),
  NOT_RESTORING("the restore has been given up, or another has taken its place"),
  FAULT("the command met a fault in Cairn, and changed nothing");

  private final String message;

  Refusal(String message) {
    this.message = message;
  }

  public String message() {
    return message;
  }
}
