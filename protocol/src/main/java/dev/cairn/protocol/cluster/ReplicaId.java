package dev.cairn.protocol.cluster;

import io.protostuff.Tag;

/** A member of a Raft group: the node that it runs on, and a number that is never reused. */
public record ReplicaId(@Tag(1) int node, @Tag(2) int number) {}
