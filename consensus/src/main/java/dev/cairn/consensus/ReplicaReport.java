package dev.cairn.consensus;

import io.protostuff.Tag;

/**
 * How one replica is doing.
 *
 * @param leader the node that it takes for the leader, or 0
 * @param leading whether it is the leader and serves
 * @param caughtUp whether it leads, or hears its leader and has applied what was committed a moment
 *     ago
 */
public record ReplicaReport(
    @Tag(1) int group,
    @Tag(2) long term,
    @Tag(3) int leader,
    @Tag(4) boolean leading,
    @Tag(5) boolean caughtUp) {}
