package dev.cairn.store.verb;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.MemberSet;
import dev.cairn.store.collection.Sequence;
import dev.cairn.store.command.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** SORT, without the patterns that would reach other keys. */
final class Sorting {
  private final Call call;
  private boolean descending;
  private boolean alphabetical;
  private long offset;
  private long count = -1;
  private byte @Nullable [] target;

  private Sorting(Call call) {
    this.call = call;
  }

  static void run(Call call) {
    Sorting sorting = new Sorting(call);
    byte[] key = call.in.next();
    while (call.in.hasMore()) {
      sorting.takeOption(call.in.word());
    }
    sorting.sort(key);
  }

  private void takeOption(String word) {
    if (word.equals("ASC") || word.equals("DESC")) {
      descending = word.equals("DESC");
    } else if (word.equals("ALPHA")) {
      alphabetical = true;
    } else if (word.equals("LIMIT") && call.in.left() >= 2) {
      offset = call.in.integer();
      count = call.in.integer();
    } else if (word.equals("STORE") && call.verb == Verb.SORT) {
      target = call.in.next();
    } else {
      throw word.equals("BY") || word.equals("GET")
          ? Mistake.of("the " + word + " option of SORT is not supported")
          : Mistake.syntax();
    }
  }

  private void sort(byte[] key) {
    List<Scored> all = new ArrayList<>();
    Consumer<byte[]> gather =
        element ->
            all.add(
                new Scored(
                    call.hold(element),
                    alphabetical || element.length == 0
                        ? 0
                        : Numerals.real(element)
                            .orElseThrow(() ->
                                Mistake.of("One or more scores can't be converted into double"))));
    Item item = call.cell(key).live();
    if (item != null && (item.type() == KeyType.SET || item.type() == KeyType.ZSET)) {
      MemberSet set = call.members(key, item.type());
      set.forEach(set.all(), false, (member, _) -> gather.accept(member));
    } else {
      Sequence list = call.list(key);
      list.forEach(list.all(), false, gather);
    }
    all.sort(descending ? Comparator.reverseOrder() : Comparator.naturalOrder());
    List<byte[]> result =
        all.stream()
            .skip(Math.max(0, offset))
            .limit(count < 0 ? Long.MAX_VALUE : count)
            .map(Scored::member)
            .toList();
    if (target == null) {
      call.out.array(() -> result.forEach(call.out::bulk));
    } else {
      call.clear(target);
      call.list(target).push(false, result);
      call.out.number(result.size());
    }
  }
}
