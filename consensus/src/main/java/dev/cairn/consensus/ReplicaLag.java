package dev.cairn.consensus;

/**
 * How many entries a replica is behind.
 *
 * @param unlogged those that its leader last said were committed, and that its log lacks
 * @param unapplied those that it knows to be committed, and has yet to apply
 */
public record ReplicaLag(int group, long unlogged, long unapplied) {}
