package dev.cairn.consensus.log;

/** Something that is done to one kind of a group's records, which are numbered. */
sealed interface Change {
  Shelf shelf();

  /** One kind of one group's records. */
  record Shelf(int group, Kind kind) {
    Put put(long index, byte[] value) {
      return new Put(this, index, value);
    }

    Delete delete(long from, long before) {
      return new Delete(this, from, before);
    }
  }

  /** What a record holds. Files store its place in this list. */
  enum Kind {
    ENTRY,
    /** An entry's copy, if it is a configuration, so that a start need not decode the whole log. */
    CONFIGURATION,
    FIRST_INDEX,
    OWNER,
    SNAPSHOT,
    VOTE;

    Shelf of(int group) {
      return new Shelf(group, this);
    }
  }

  record Put(Shelf shelf, long index, byte[] value) implements Change {}

  record Delete(Shelf shelf, long from, long before) implements Change {}
}
