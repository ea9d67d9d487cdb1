package dev.cairn.client;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Part of a scan. It may be short, or even empty, without being the last.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 * @param entries keys with what they hold, in no useful order
 * @param cursor for {@link Scan#from}, or empty after the last page
 */
public record Page<K, V>(List<Map.Entry<K, Entry<V>>> entries, Optional<String> cursor) {}
