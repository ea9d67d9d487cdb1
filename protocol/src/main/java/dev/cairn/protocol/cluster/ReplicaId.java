package dev.cairn.protocol.cluster;

import io.protostuff.Tag;

/** A member of a Raft group: its node, and the epoch at which it joined, so it is never reused. */
public record ReplicaId(@Tag(1) int node, @Tag(2) int number) {}
