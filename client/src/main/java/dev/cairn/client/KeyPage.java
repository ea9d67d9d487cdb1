package dev.cairn.client;

import java.util.List;
import java.util.Optional;

/**
 * Part of a range, without its values.
 *
 * @param <K> the type of sub-keys
 * @param keys in the range's order
 * @param cursor for {@link Range#after}, or empty after the last page
 */
public record KeyPage<K>(List<K> keys, Optional<String> cursor) {}
