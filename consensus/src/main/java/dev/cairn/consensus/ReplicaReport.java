package dev.cairn.consensus;

import dev.cairn.protocol.cluster.ReplicaId;
import io.protostuff.Tag;

/**
 * How one replica is doing.
 *
 * @param epoch of the members that it has applied
 * @param leading whether it is the leader and serves
 * @param caughtUp whether it leads, or hears its leader and has applied what was committed a moment
 *     ago
 * @param lastIndex the last entry that its log or its data holds
 */
public record ReplicaReport(
    @Tag(1) int group,
    @Tag(2) ReplicaId id,
    @Tag(3) int epoch,
    @Tag(4) long term,
    @Tag(6) boolean leading,
    @Tag(7) boolean caughtUp,
    @Tag(8) long lastIndex) {}
