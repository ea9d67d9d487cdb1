package dev.cairn.store.collection;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.command.Refused;
import dev.cairn.store.engine.Overlay;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A set, which is one tree by member, or a sorted set, which is one by score and member and another
 * from member to score. Every member of a plain set counts as having the score 1.
 */
public final class MemberSet extends Grove {
  /** Says whether to go on. */
  public interface Visitor {
    boolean visit(byte[] member, double score);
  }

  private final boolean sorted;
  private final Tree byMember;

  public MemberSet(KeyCell cell, KeyType type) {
    super(cell, type);
    this.sorted = type == KeyType.ZSET;
    this.byMember = sorted ? new Tree(nodes, 1) : ranked;
  }

  public @Nullable Double score(byte[] member) {
    byte[] found = byMember.find(member);
    return found == null ? null : decode(found);
  }

  public boolean contains(byte[] member) {
    return byMember.find(member) != null;
  }

  /** Says whether the member is new. */
  public boolean put(byte[] member, double score) {
    if (member.length > Limits.MAX_KEY_BYTES) {
      throw new Refused(Refusal.NAME_TOO_LARGE);
    }
    long found = byMember.search(member);
    if (sorted) {
      if (found >= 0) {
        ranked.splice(Ranks.of(rank(requireNonNull(score(member)), member)), List.of());
      }
      ranked.splice(
          Ranks.at(rank(score, member)),
          List.of(new Element(encode(score, member), Overlay.ABSENT)));
    }
    if (sorted || found < 0) {
      byMember.splice(
          found < 0 ? Ranks.at(-found - 1) : Ranks.of(found),
          List.of(new Element(member, sorted ? encode(score, Overlay.ABSENT) : Overlay.ABSENT)));
    }
    return found < 0;
  }

  public boolean remove(byte[] member) {
    Double score = score(member);
    if (score != null) {
      remove(Ranks.of(rank(score, member)));
    }
    return score != null;
  }

  public void remove(Ranks ranks) {
    if (sorted && ranks.size() == size()) {
      byMember.splice(ranks, List.of());
    } else if (sorted) {
      forEach(
          ranks, false, (member, _) -> byMember.splice(Ranks.of(byMember.rank(member)), List.of()));
    }
    ranked.splice(ranks, List.of());
  }

  /** The number of members before this place in the order. */
  public long rank(double score, byte[] member) {
    return ranked.rank(sorted ? encode(score, member) : member);
  }

  /** Goes on while the visitor says so. */
  public void walk(Ranks ranks, boolean reversed, Visitor visitor) {
    ranked.walk(
        ranks,
        reversed,
        (leaf, entry) -> {
          byte[] key = leaf.key(entry);
          return visitor.visit(
              sorted ? Arrays.copyOfRange(key, Long.BYTES, key.length) : key, decode(key));
        });
  }

  public void forEach(Ranks ranks, boolean reversed, ObjDoubleConsumer<byte[]> action) {
    walk(
        ranks,
        reversed,
        (member, score) -> {
          action.accept(member, score);
          return true;
        });
  }

  /** In the order of the members' bytes, which no change of score upsets. */
  public void scan(byte[] from, Visitor visitor) {
    byMember.walk(
        new Ranks(byMember.rank(from), size()),
        false,
        (leaf, entry) -> visitor.visit(leaf.key(entry), decode(leaf.value(entry))));
  }

  /** Scores sort as their bytes do once the sign, or all of a negative one, is flipped. */
  private static byte[] encode(double score, byte[] member) {
    long bits = Double.doubleToLongBits(score + 0.0);
    return ByteBuffer.allocate(Long.BYTES + member.length)
        .putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE)
        .put(member)
        .array();
  }

  private double decode(byte[] start) {
    if (!sorted) {
      return 1;
    }
    long bits = ByteBuffer.wrap(start).getLong();
    return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
  }
}
