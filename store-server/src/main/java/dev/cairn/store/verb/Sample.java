package dev.cairn.store.verb;

import dev.cairn.protocol.resp.Mistake;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.collection.Ranks;
import java.util.function.LongConsumer;

/**
 * What HRANDFIELD, SRANDMEMBER or ZRANDMEMBER asks for.
 *
 * @param single whether it gave no count, and so wants no array
 * @param paired whether it wants values or scores too
 */
record Sample(boolean single, long count, boolean paired) {
  static Sample parse(Call call, String pairing) {
    if (!call.in.hasMore()) {
      return new Sample(true, 1, false);
    }
    Sample sample = new Sample(false, call.in.signed(), call.in.take(pairing));
    call.in.end();
    if (sample.paired && Math.abs(sample.count) > Long.MAX_VALUE / 2) {
      throw Mistake.of("value is out of range");
    }
    return sample;
  }

  /** Has the element at each drawn rank written. */
  void answer(Call call, long size, LongConsumer element) {
    if (!single) {
      call.out.array(() ->
          call.sample(
              size, count, paired ? rank -> call.out.pair(() -> element.accept(rank)) : element));
    } else if (size == 0) {
      call.out.nil();
    } else {
      element.accept(call.draw(size));
    }
  }

  void answer(Call call, MemberSet members) {
    answer(
        call,
        members.size(),
        rank ->
            members.forEach(
                Ranks.of(rank),
                false,
                (member, score) -> {
                  call.out.bulk(member);
                  if (paired) {
                    call.out.real(score);
                  }
                }));
  }
}
