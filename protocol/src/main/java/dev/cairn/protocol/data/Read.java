package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command that changes nothing. Any may be {@link Result.Refused}. */
public sealed interface Read extends Command {
  /** How long the leader holds back an answer that would bring no news. */
  long WAIT_MILLIS = 2_000;

  /** Whether it may wait so. It then travels alone. */
  default boolean waits() {
    return false;
  }

  /** The get that a shared one stands for, or else the command itself. */
  static Command unshared(Command command) {
    return command instanceof Shared shared ? shared.get : command;
  }

  /** The get of a key's own, visible value that a command is or stands for, if there is one. */
  static @Nullable Get plainGet(Command command) {
    return unshared(command) instanceof Get get && get.subKey == null && !get.evenHidden
        ? get
        : null;
  }

  /** Answered by {@link Result.Found} or {@link Result.Missing}. */
  @Variant(1)
  record Get(@Tag(2) byte[] key, @Tag(3) byte @Nullable [] subKey, @Tag(4) boolean evenHidden)
      implements Read {
    public Get(byte[] key, byte @Nullable [] subKey, boolean evenHidden) {
      Limits.checkKeys(key, subKey);
      this.key = key;
      this.subKey = subKey;
      this.evenHidden = evenHidden;
    }

    public static Get of(byte[] key) {
      return new Get(key, null, false);
    }

    public boolean isSameAs(Get other) {
      return evenHidden == other.evenHidden
          && Arrays.equals(key, other.key)
          && Arrays.equals(subKey, other.subKey);
    }

    @Override
    public List<byte[]> keys() {
      return List.of(key);
    }

    @Override
    public int slot() {
      return Slots.of(key);
    }

    @Override
    public int sizeBytes() {
      return key.length + Limits.length(subKey);
    }
  }

  /** Keys that begin with {@code prefix}, within one shard. Answered by {@link Result.Page}. */
  @Variant(2)
  record Scan(
      @Tag(2) byte[] prefix,
      @Tag(3) Position from,
      @Tag(4) int limit,
      @Tag(5) boolean keysOnly,
      @Tag(6) boolean evenHidden)
      implements Read {
    public Scan(byte[] prefix, Position from, int limit, boolean keysOnly) {
      this(prefix, from, limit, keysOnly, false);
    }

    public Scan {
      Limits.checkKey(prefix);
      Limits.checkPage(limit);
    }

    @Override
    public int slot() {
      return from.slot();
    }

    @Override
    public int sizeBytes() {
      return prefix.length + from.key().length;
    }
  }

  /**
   * A key's sub-keys in order. Answered by {@link Result.Page}, whose next position is the range's
   * new lower end, or if it is reversed its upper one.
   */
  @Variant(3)
  record Range(
      @Tag(2) byte[] key,
      @Tag(3) SubRange range,
      @Tag(4) boolean reversed,
      @Tag(5) int limit,
      @Tag(6) boolean keysOnly)
      implements Read {
    public Range {
      Limits.checkKey(key);
      Limits.checkPage(limit);
    }

    @Override
    public List<byte[]> keys() {
      return List.of(key);
    }

    @Override
    public int slot() {
      return Slots.of(key);
    }

    @Override
    public int sizeBytes() {
      return key.length + range.sizeBytes();
    }
  }

  /** A statement that only reads. Answered by {@link Result.Answered}. */
  @Variant(4)
  record Query(@Tag(2) Statement statement, @Tag(3) boolean resp3) implements Read {
    public Query {
      if (statement.verb().effect() != Verb.Effect.READS) {
        throw new IllegalArgumentException(statement.verb() + " is not a read");
      }
    }

    @Override
    public List<byte[]> keys() {
      return statement.keys();
    }

    @Override
    public int slot() {
      return statement.slot();
    }

    @Override
    public int sizeBytes() {
      return statement.sizeBytes();
    }
  }

  /**
   * Waits for a key to end or, given a type, to hold such a collection. Answered by {@link
   * Result.Counted}: whether that has come about, and the key's expiry or, given a type, its number
   * of elements.
   */
  @Variant(5)
  record Await(@Tag(2) byte[] key, @Tag(3) @Nullable KeyType until) implements Read {
    public Await {
      Limits.checkKey(key);
    }

    @Override
    public boolean waits() {
      return true;
    }

    @Override
    public int slot() {
      return Slots.of(key);
    }

    @Override
    public int sizeBytes() {
      return key.length;
    }
  }

  /**
   * Part of the change feed, as far as the shard of the first slot has it. Answered by {@link
   * Result.Changes}.
   *
   * @param feed the feed that the versions refer to, or 0 for whichever the namespace has
   * @param exact whether only the key that equals the prefix is wanted
   * @param after the last version that is not wanted, or {@link #NOW}
   * @param until the last version that is wanted, or {@link #NOW} to wait for the next change
   */
  @Variant(6)
  record Changes(
      @Tag(2) int feed,
      @Tag(3) byte[] prefix,
      @Tag(4) boolean exact,
      @Tag(5) SlotRange slots,
      @Tag(6) long after,
      @Tag(7) long until)
      implements Read {
    public static final long NOW = Long.MAX_VALUE;

    public Changes {
      Limits.checkKey(prefix);
      if (after < 0 || until < after) {
        throw new IllegalArgumentException("the versions of a feed's cursor are out of order");
      }
    }

    @Override
    public boolean waits() {
      return after != NOW && until == NOW;
    }

    @Override
    public int slot() {
      return slots.first();
    }

    @Override
    public int sizeBytes() {
      return prefix.length;
    }
  }

  /**
   * What a namespace takes in one shard, once that has adopted a revision of the namespaces.
   * Answered by {@link Result.Usage}.
   */
  @Variant(7)
  record Usage(@Tag(2) int slot, @Tag(3) long revision) implements Read {
    /** The id of no namespace, for a caller that only waits for the revision. */
    public static final int OF_NOTHING = -1;

    @Override
    public int sizeBytes() {
      return 0;
    }
  }

  /**
   * A get on behalf of several readers. Answered as that is, or by {@link Result.Unchanged}.
   *
   * @param version what the asker holds already, or 0
   * @param latest whether the asker may keep the answer, so that no old copy will do
   * @param reads how many it stands for, with any that the asker has answered since it last asked
   * @param requests if the asker is a hot zone, how many requests brought those
   * @param bytes and how many bytes it has sent since it last asked
   */
  @Variant(8)
  record Shared(
      @Tag(2) Get get,
      @Tag(3) long version,
      @Tag(4) boolean latest,
      @Tag(5) long reads,
      @Tag(6) long requests,
      @Tag(7) long bytes)
      implements Read {
    /** Counts only guide estimates, so they are held to where no sum overflows. */
    public Shared {
      reads = Math.max(0, Math.min(reads, 1 << 24));
      requests = Math.max(0, Math.min(requests, 1 << 24));
      bytes = Math.max(0, Math.min(bytes, 1L << 34));
    }

    @Override
    public List<byte[]> keys() {
      return get.keys();
    }

    @Override
    public int slot() {
      return get.slot();
    }

    @Override
    public int sizeBytes() {
      return get.sizeBytes();
    }
  }

  /** A question about a link. Answered by {@link Result.Link}. It travels alone. */
  @Variant(9)
  record Link(@Tag(2) long link, @Tag(3) Ask ask) implements Read {
    public Link {
      Objects.checkIndex(ask.slot(), Slots.COUNT);
    }

    @Override
    public boolean waits() {
      return true;
    }

    @Override
    public int slot() {
      return ask.slot();
    }

    @Override
    public int sizeBytes() {
      return 0;
    }
  }
}
