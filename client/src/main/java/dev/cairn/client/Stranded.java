package dev.cairn.client;

/**
 * What a unit had acknowledged and not shipped when it lost slots in one forced switch. It can only
 * be read.
 *
 * @param keys those that it had changed, whole and as they were then
 * @param deletes those that it had deleted, with empty values
 */
public record Stranded(Namespace<byte[], byte[]> keys, Namespace<byte[], byte[]> deletes) {}
