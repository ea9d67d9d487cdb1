package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each verb as commands, and its results as the user's types. Both APIs are built on it.
 *
 * @param parent the key whose sub-keys the verbs are on, or null if they are on keys
 */
record Verbs<K, V>(Codec<K> keys, Codec<V> values, byte @Nullable [] parent) {

  /** A key, or a key and one of its sub-keys. */
  record Name(byte[] key, byte @Nullable [] subKey) {}

  Verbs<K, V> under(K key) {
    return new Verbs<>(keys, values, keyBytes(key));
  }

  Name name(K key) {
    return parent == null ? new Name(keyBytes(key), null) : new Name(parent, keyBytes(key));
  }

  Request<Optional<Entry<V>>> get(K key, boolean evenHidden) {
    return found(getCommand(key, evenHidden));
  }

  Request<Map<K, Entry<V>>> getAll(Collection<K> wanted) {
    List<K> asked = List.copyOf(wanted);
    return new Request<>(
        asked.stream().map(key -> getCommand(key, false)).toList(),
        results -> {
          Map<K, Entry<V>> entries = new LinkedHashMap<>();
          for (int i = 0; i < results.length; i++) {
            if (results[i] instanceof Result.Found found) {
              entries.put(asked.get(i), entry(found));
            }
          }
          return entries;
        });
  }

  Request<Long> put(K key, V value, Ttl ttl) {
    return Request.of(putCommand(key, value, Write.ANY, ttl), Verbs::version);
  }

  Request<Map<K, Long>> putAll(Map<K, V> entries, Ttl ttl) {
    List<K> order = new ArrayList<>();
    List<Write> puts = new ArrayList<>();
    entries.forEach((key, value) -> {
      order.add(key);
      puts.add(putCommand(key, value, Write.ANY, ttl));
    });
    return new Request<>(
        puts,
        results -> {
          Map<K, Long> versions = new LinkedHashMap<>();
          for (int i = 0; i < results.length; i++) {
            versions.put(order.get(i), version(results[i]));
          }
          return versions;
        });
  }

  Request<Outcome<V>> putIf(K key, Expect expect, V value, Ttl ttl) {
    return Request.of(
        putCommand(key, value, expect.version, ttl),
        result -> {
          if (result instanceof Result.Written written) {
            return new Outcome.Applied<>(
                Entry.of(value, written.version(), written.expiresAtMillis()));
          }
          long current = ((Result.Conflict) result).version();
          return new Outcome.Rejected<>(
              current == 0 ? OptionalLong.empty() : OptionalLong.of(current));
        });
  }

  Request<Boolean> delete(K key, long expectedVersion) {
    return Request.of(deleteCommand(key, expectedVersion), Result.Written.class::isInstance);
  }

  Request<Long> deleteAll(Collection<K> unwanted) {
    return new Request<>(
        unwanted.stream().map(key -> deleteCommand(key, Write.ANY)).toList(),
        results -> Stream.of(results).filter(Result.Written.class::isInstance).count());
  }

  Request<Boolean> expire(K key, Ttl ttl) {
    Name name = name(key);
    return Request.of(
        new Write.Expire(name.key, name.subKey, ttl.expiry), Result.Written.class::isInstance);
  }

  Request<Long> append(K key, V suffix) {
    return Request.of(new Write.Append(keyBytes(key), valueBytes(suffix)), Verbs::number);
  }

  Request<Optional<Entry<V>>> getAndSet(K key, V value, Ttl ttl) {
    return found(new Write.Swap(keyBytes(key), valueBytes(value), ttl.expiry));
  }

  Request<Optional<Entry<V>>> getAndTouch(K key, Ttl ttl) {
    return found(new Write.Touch(keyBytes(key), ttl.expiry));
  }

  Request<Boolean> invalidate(K key) {
    return Request.of(new Write.Invalidate(keyBytes(key)), Result.Written.class::isInstance);
  }

  Request<Boolean> hide(K key) {
    return Request.of(new Write.Hide(keyBytes(key)), Result.Written.class::isInstance);
  }

  Request<Page<K, V>> scan(Scan<K> scan) {
    byte[] prefix = scan.prefix == null ? new byte[0] : keyBytes(scan.prefix);
    return Request.of(
        new Read.Scan(prefix, scan.from, scan.limit, false), result -> page((Result.Page) result));
  }

  Page<K, V> page(Result.Page page) {
    List<Map.Entry<K, Entry<V>>> entries = new ArrayList<>();
    List<Page.Parent<K>> parents = new ArrayList<>();
    for (Result.Row row : page.rows()) {
      if (row.collection() != null) {
        parents.add(
            new Page.Parent<>(
                keys.decode(row.key()),
                row.collection(),
                row.found().version(),
                Entry.expiry(row.found().expiresAtMillis())));
      } else {
        entries.add(Map.entry(keys.decode(row.key()), entry(row.found())));
      }
    }
    return new Page<>(entries, parents, Optional.ofNullable(page.next()).map(Cursors::of));
  }

  Write putCommand(K key, V value, long expectedVersion, Ttl ttl) {
    Name name = name(key);
    return new Write.Put(name.key, name.subKey, valueBytes(value), expectedVersion, ttl.expiry);
  }

  Write deleteCommand(K key, long expectedVersion) {
    Name name = name(key);
    return new Write.Delete(name.key, name.subKey, expectedVersion);
  }

  byte[] keyBytes(K key) {
    return keys.encode(requireNonNull(key, "the key is null"));
  }

  byte[] valueBytes(V value) {
    return values.encode(requireNonNull(value, "the value is null"));
  }

  static long number(Result result) {
    return ((Result.Counted) result).value();
  }

  private Read getCommand(K key, boolean evenHidden) {
    Name name = name(key);
    return new Read.Get(name.key, name.subKey, evenHidden);
  }

  private Request<Optional<Entry<V>>> found(Command command) {
    return Request.of(
        command,
        result ->
            result instanceof Result.Found found ? Optional.of(entry(found)) : Optional.empty());
  }

  private Entry<V> entry(Result.Found found) {
    return Entry.of(values.decode(found.value()), found.version(), found.expiresAtMillis());
  }

  private static long version(Result result) {
    return ((Result.Written) result).version();
  }
}
