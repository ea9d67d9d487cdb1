package dev.cairn.benchmarks.micro;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Popularity;
import dev.cairn.cli.bench.Zipf;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.mdb.Mdb;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A read cache under comparison. */
public record Index(
    Function<Key, byte @Nullable []> get, BiConsumer<Key, byte[]> fill, Consumer<List<Key>> warm) {
  /** Which one. */
  public enum Kind {
    HOT_RING,
    CAFFEINE,
    /**
     * With its lookups uncounted, which is quicker but leaves it no way to choose what to evict.
     */
    QUIET_CAFFEINE
  }

  /** Each counts an entry as MDB does, so that both hold the same number. */
  public static Index of(Kind kind, long capacityBytes) {
    if (kind == Kind.HOT_RING) {
      Mdb mdb = new Mdb(capacityBytes);
      return new Index(mdb::get, mdb::fill, mdb::warm);
    }
    Cache<Key, byte[]> cache =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .<Key, byte[]>weigher(
                (key, value) -> key.bytes().length + value.length + Mdb.OVERHEAD_BYTES)
            .executor(Runnable::run)
            .build();
    return new Index(
        kind == Kind.CAFFEINE ? cache::getIfPresent : cache.policy()::getIfPresentQuietly,
        cache::put,
        _ -> {});
  }

  /** A new object each time, as a request brings. */
  public static Key key(Dataset dataset, int number) {
    byte[] name = dataset.key(number);
    return Layout.item(1, Slots.of(name), name);
  }

  /** Uniform for a skew of 0. */
  public static Popularity popularity(int keys, double skew) {
    return skew == 0 ? random -> random.nextInt(keys) : new Zipf(keys, skew);
  }
}
