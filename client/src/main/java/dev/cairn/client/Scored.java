package dev.cairn.client;

/**
 * A member of a sorted set.
 *
 * @param <V> the type of members
 * @param member the member
 * @param score its score
 */
public record Scored<V>(V member, double score) {}
