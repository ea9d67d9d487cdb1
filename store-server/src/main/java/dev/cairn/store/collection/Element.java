package dev.cairn.store.collection;

/** An entry of a {@link Tree}. */
record Element(byte[] key, byte[] value) {}
