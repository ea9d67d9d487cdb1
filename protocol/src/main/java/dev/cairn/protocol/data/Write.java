package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command that may change one key, or one of its sub-keys. Any may be {@link Result.Refused}. */
public sealed interface Write extends Command {
  /** As an expected version: whatever is there. */
  long ANY = 0;

  /** As an expected version: the key must not exist. */
  long ABSENT = -1;

  byte[] key();

  default byte @Nullable [] subKey() {
    return null;
  }

  /** Whether it can only take data away, and so is allowed on a full disk. */
  default boolean onlyFrees() {
    return this instanceof Delete
        || this instanceof Invalidate
        || this instanceof DeleteRange
        || this instanceof Check;
  }

  /** Whether it changes nothing, and so is allowed in a read-only namespace. */
  default boolean onlyReads() {
    return false;
  }

  /** What it counts for against a limit on operations. */
  default int operations() {
    return 1;
  }

  @Override
  default List<byte[]> keys() {
    return List.of(key());
  }

  @Override
  default int slot() {
    return Slots.of(key());
  }

  @Override
  default int sizeBytes() {
    return key().length + Limits.length(subKey());
  }

  /** Answered by {@link Result.Written} or {@link Result.Conflict}. */
  @Variant(1)
  record Put(
      @Tag(2) byte[] key,
      @Tag(3) byte @Nullable [] subKey,
      @Tag(4) byte[] value,
      @Tag(5) long expectedVersion,
      @Tag(6) @Nullable Expiry expiry)
      implements Write {
    public Put(
        byte[] key,
        byte @Nullable [] subKey,
        byte[] value,
        long expectedVersion,
        @Nullable Expiry expiry) {
      Limits.checkKeys(key, subKey);
      Limits.checkValue(value);
      this.key = key;
      this.subKey = subKey;
      this.value = value;
      this.expectedVersion = expectedVersion;
      this.expiry = expiry;
    }

    @Override
    public int sizeBytes() {
      return Write.super.sizeBytes() + value.length;
    }
  }

  /** Answered by {@link Result.Written}, {@link Result.Missing} or {@link Result.Conflict}. */
  @Variant(2)
  record Delete(@Tag(2) byte[] key, @Tag(3) byte @Nullable [] subKey, @Tag(4) long expectedVersion)
      implements Write {
    public Delete(byte[] key, byte @Nullable [] subKey, long expectedVersion) {
      Limits.checkKeys(key, subKey);
      this.key = key;
      this.subKey = subKey;
      this.expectedVersion = expectedVersion;
    }
  }

  /** Changes only the expiry. Answered by {@link Result.Written} or {@link Result.Missing}. */
  @Variant(3)
  record Expire(
      @Tag(2) byte[] key, @Tag(3) byte @Nullable [] subKey, @Tag(4) @Nullable Expiry expiry)
      implements Write {
    public Expire(byte[] key, byte @Nullable [] subKey, @Nullable Expiry expiry) {
      Limits.checkKeys(key, subKey);
      this.key = key;
      this.subKey = subKey;
      this.expiry = expiry;
    }
  }

  /**
   * Adds to a decimal value, which is {@code initial} if missing, provided that the sum lies within
   * the bounds. Answered by {@link Result.Counted}.
   */
  @Variant(4)
  record Add(
      @Tag(2) byte[] key,
      @Tag(3) byte @Nullable [] subKey,
      @Tag(4) long delta,
      @Tag(5) long initial,
      @Tag(6) long min,
      @Tag(7) long max,
      @Tag(8) @Nullable Expiry expiry)
      implements Write {
    public Add(
        byte[] key,
        byte @Nullable [] subKey,
        long delta,
        long initial,
        long min,
        long max,
        @Nullable Expiry expiry) {
      Limits.checkKeys(key, subKey);
      this.key = key;
      this.subKey = subKey;
      this.delta = delta;
      this.initial = initial;
      this.min = min;
      this.max = max;
      this.expiry = expiry;
    }
  }

  /** Keeps the expiry. Answered by {@link Result.Counted}, with the new length. */
  @Variant(5)
  record Append(@Tag(2) byte[] key, @Tag(3) byte[] suffix) implements Write {
    public Append {
      Limits.checkKey(key);
      Limits.checkValue(suffix);
    }

    @Override
    public int sizeBytes() {
      return key.length + suffix.length;
    }
  }

  /** A put that is answered by what was there: {@link Result.Found} or {@link Result.Missing}. */
  @Variant(6)
  record Swap(@Tag(2) byte[] key, @Tag(3) byte[] value, @Tag(4) @Nullable Expiry expiry)
      implements Write {
    public Swap {
      Limits.checkKey(key);
      Limits.checkValue(value);
    }

    @Override
    public int sizeBytes() {
      return key.length + value.length;
    }
  }

  /** Changes the expiry, and is answered by what is there then, as a get is. */
  @Variant(7)
  record Touch(@Tag(2) byte[] key, @Tag(3) @Nullable Expiry expiry) implements Write {
    public Touch {
      Limits.checkKey(key);
    }
  }

  /** Makes a key absent to all but a get that asks for hidden ones. Answered as a delete is. */
  @Variant(8)
  record Hide(@Tag(2) byte[] key) implements Write {
    public Hide {
      Limits.checkKey(key);
    }
  }

  /**
   * Deletes the first sub-keys of a range, up to a bound. Answered by {@link Result.Counted}: how
   * many, and whether those were all.
   */
  @Variant(9)
  record DeleteRange(@Tag(2) byte[] key, @Tag(3) SubRange range) implements Write {
    public DeleteRange {
      Limits.checkKey(key);
    }

    @Override
    public int sizeBytes() {
      return Limits.FULL_BATCH_BYTES; // It may be as much work, and so ends its batch.
    }

    @Override
    public int carriedBytes() {
      return key.length + range.sizeBytes();
    }
  }

  /**
   * A condition of a {@link Batch}. Answered by {@link Result.Conflict}, or else by {@link
   * Result.Missing}.
   */
  @Variant(10)
  record Check(
      @Tag(2) byte[] key,
      @Tag(3) byte @Nullable [] subKey,
      @Tag(4) long expectedVersion,
      @Tag(5) byte @Nullable [] expectedValue)
      implements Write {
    public Check(
        byte[] key,
        byte @Nullable [] subKey,
        long expectedVersion,
        byte @Nullable [] expectedValue) {
      Limits.checkKeys(key, subKey);
      this.key = key;
      this.subKey = subKey;
      this.expectedVersion = expectedVersion;
      this.expectedValue = expectedValue;
    }

    @Override
    public int sizeBytes() {
      return Write.super.sizeBytes() + Limits.length(expectedValue);
    }
  }

  /** Steps in one slot, all or none of which take effect. Answered by {@link Result.Batched}. */
  @Variant(11)
  record Batch(@Tag(2) List<Write> steps) implements Write {
    public Batch {
      if (steps.isEmpty() || steps.size() > Limits.MAX_BATCH) {
        throw new IllegalArgumentException(
            "a batch has 1 to " + Limits.MAX_BATCH + " steps, not " + steps.size());
      }
      long bytes = 0;
      int slot = steps.get(0).slot();
      for (Write step : steps) {
        bytes += step.sizeBytes();
        if (step instanceof Batch
            || step instanceof Execute
            || step instanceof Load
            || step instanceof Invalidate
            || step instanceof Swap
            || step instanceof Touch
            || step instanceof DeleteRange) {
          throw new IllegalArgumentException(
              "a batch cannot hold a " + step.getClass().getSimpleName());
        } else if (step.slot() != slot) {
          throw new IllegalArgumentException(
              "the keys of a batch must share a slot; give them one {hash tag}");
        }
      }
      Limits.checkAtomic("batch", bytes);
    }

    @Override
    public byte[] key() {
      return steps.get(0).key();
    }

    @Override
    public List<byte[]> keys() {
      return steps.stream().map(Write::key).toList();
    }

    @Override
    public boolean onlyFrees() {
      return steps.stream().allMatch(Write::onlyFrees);
    }

    @Override
    public int sizeBytes() {
      return steps.stream().mapToInt(step -> step.sizeBytes() + Limits.ELEMENT_BYTES).sum();
    }

    @Override
    public int operations() {
      return steps.size();
    }
  }

  /**
   * Statements in one slot, with nothing between them, unless a watched key has changed. Answered
   * by {@link Result.Answered} or {@link Result.Conflict}.
   */
  @Variant(12)
  record Execute(
      @Tag(2) List<Statement> statements, @Tag(3) List<Check> watched, @Tag(4) boolean resp3)
      implements Write {
    public Execute {
      if (statements.isEmpty() && watched.isEmpty()) {
        throw new IllegalArgumentException("there is nothing to execute");
      }
      long words = watched.size();
      for (Statement statement : statements) {
        words += 1 + statement.arguments().size();
      }
      Limits.checkWords(words);
      Limits.checkAtomic("command or transaction", bytes(statements, watched));
    }

    public static Execute of(Statement statement, boolean resp3) {
      return new Execute(List.of(statement), List.of(), resp3);
    }

    @Override
    public byte[] key() {
      for (Statement statement : statements) {
        List<byte[]> keys = statement.keys(); // One that is mistaken may have none.
        if (!keys.isEmpty()) {
          return keys.get(0);
        }
      }
      return watched.isEmpty() ? new byte[0] : watched.get(0).key();
    }

    @Override
    public boolean onlyFrees() {
      return statements.stream().allMatch(each -> each.verb().effect() != Verb.Effect.WRITES);
    }

    @Override
    public List<byte[]> keys() {
      return statements.stream().flatMap(each -> each.keys().stream()).toList();
    }

    @Override
    public boolean onlyReads() {
      return statements.stream().allMatch(each -> each.verb().effect() == Verb.Effect.READS);
    }

    @Override
    public int operations() {
      return Math.max(1, statements.size());
    }

    @Override
    public int sizeBytes() {
      return (int) bytes(statements, watched);
    }

    private static long bytes(List<Statement> statements, List<Check> watched) {
      long bytes = 0;
      for (Statement statement : statements) {
        bytes += statement.sizeBytes();
      }
      for (Check check : watched) {
        bytes += check.sizeBytes() + Limits.WORD_BYTES;
      }
      return bytes;
    }
  }

  /** A delete, which in a cache reaches the linked units too. */
  @Variant(13)
  record Invalidate(@Tag(2) byte[] key) implements Write {
    public Invalidate {
      Limits.checkKey(key);
    }
  }

  /**
   * Part of a backup, of which the shard that has {@code slot} takes what is its own. Answered by
   * {@link Result.Counted}, with that shard's last slot.
   *
   * @param incoming as the namespace has it
   * @param version the shard's later ones are to be above it
   */
  @Variant(14)
  record Load(
      @Tag(2) int slot, @Tag(3) int incoming, @Tag(4) long version, @Tag(5) Answer.Parcel parcel)
      implements Write {
    public Load {
      Objects.checkIndex(slot, Slots.COUNT);
      Objects.checkIndex(parcel.length(), Limits.MAX_REQUEST_BYTES);
    }

    @Override
    public byte[] key() {
      return new byte[0];
    }

    @Override
    public List<byte[]> keys() {
      return List.of();
    }

    @Override
    public int sizeBytes() {
      return parcel.length();
    }
  }
}
