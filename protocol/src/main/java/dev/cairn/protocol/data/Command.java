package dev.cairn.protocol.data;

/**
 * Something asked of the shard that owns one slot. Commands with a nullable array spell out their
 * constructor, as javac drops that annotation from a compact one.
 */
public interface Command {
  int slot();

  /** The bytes of keys and values that it carries. */
  int sizeBytes();
}
