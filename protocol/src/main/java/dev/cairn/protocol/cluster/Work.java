package dev.cairn.protocol.cluster;

import io.protostuff.Tag;

/**
 * An operation in words.
 *
 * @param step where it has got to, or empty if it has not been started
 * @param totalBytes what it has to copy
 * @param to the node that it gives a replica, or 0
 */
public record Work(
    @Tag(1) int group,
    @Tag(2) String action,
    @Tag(3) String reason,
    @Tag(4) String step,
    @Tag(5) long copiedBytes,
    @Tag(6) long totalBytes,
    @Tag(7) int to) {}
