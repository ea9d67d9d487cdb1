package dev.cairn.client;

/**
 * The result of adding to a counter.
 *
 * @param applied false if the sum would have broken a bound or overflowed, so nothing changed
 * @param value the counter's value afterwards, either way
 */
public record Count(boolean applied, long value) {}
