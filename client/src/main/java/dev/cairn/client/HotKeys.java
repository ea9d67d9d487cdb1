package dev.cairn.client;

import dev.cairn.protocol.cluster.HotKey;
import java.util.List;

/**
 * The keys that are hot now.
 *
 * @param keys the busiest first
 * @param unanswered the nodes that could not be asked, whose hot keys are missing
 */
public record HotKeys(List<HotKey> keys, List<Integer> unanswered) {}
