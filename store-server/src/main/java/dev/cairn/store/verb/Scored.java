package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.store.collection.MemberSet;
import java.util.Arrays;
import java.util.List;

/** A member that a command has gathered. They sort as in a sorted set. */
record Scored(byte[] member, double score) implements Comparable<Scored> {
  @Override
  public int compareTo(Scored other) {
    int order = Double.compare(score + 0.0, other.score + 0.0);
    return order != 0 ? order : Arrays.compareUnsigned(member, other.member);
  }

  /** Makes a key hold just these, and answers with their number. */
  static void store(Call call, byte[] key, KeyType type, List<Scored> all) {
    call.clear(key);
    MemberSet target = call.members(key, type);
    all.forEach(each -> target.put(each.member, each.score));
    call.out.number(all.size());
  }

  static void write(RespWriter out, byte[] member, double score, boolean withScore) {
    if (withScore) {
      out.pair(() -> {
        out.bulk(member);
        out.real(score);
      });
    } else {
      out.bulk(member);
    }
  }
}
