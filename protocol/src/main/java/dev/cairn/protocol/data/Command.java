package dev.cairn.protocol.data;

/** Something asked of the shard that owns one slot. */
public interface Command {
  int slot();

  /** The bytes of keys and values that it carries. */
  int sizeBytes();
}
