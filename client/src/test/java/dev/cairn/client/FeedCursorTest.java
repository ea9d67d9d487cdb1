package dev.cairn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.key.SlotRange;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedCursorTest {
  private static final SlotRange SLOTS = new SlotRange(10, 29);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void behavesLikeAVersionForEachSlotAndSurvivesItsText(long seed) {
    Random random = new Random(seed);
    long[] model = new long[SLOTS.last() + 1];
    FeedCursor cursor = new FeedCursor(7, SLOTS);
    for (int step = 0; step < 300; step++) {
      int first = random.nextInt(SLOTS.first(), SLOTS.last() + 1);
      int last = random.nextInt(first, SLOTS.last() + 1);
      long version = random.nextInt(4);
      Arrays.fill(model, first, last + 1, version);
      cursor.advance(first, last, version);
      cursor = FeedCursor.parse(cursor.toString(), SLOTS);

      for (int slot = SLOTS.first(); slot <= SLOTS.last(); slot++) {
        assertThat(cursor.next(new SlotRange(slot, slot), new byte[0], false).after())
            .isEqualTo(model[slot]);
      }
      long furthest = Arrays.stream(model).max().orElseThrow();
      Read.Changes next = cursor.next(new SlotRange(0, 100), new byte[0], false);
      assertThat(Arrays.copyOfRange(model, next.slots().first(), next.slots().last() + 1))
          .containsOnly(
              Arrays.stream(model, SLOTS.first(), model.length)
                  .filter(behind -> behind < furthest)
                  .findFirst()
                  .orElse(furthest));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "x", "0:t.a:1", "7:t.a", "7:t.a:-1", "7:t.a:1.", "7:zzzzzzz.a:1", "7:a.a:1"})
  void otherTextIsRefused(String text) {
    assertThatThrownBy(() -> FeedCursor.parse(text, SLOTS))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cursor");
  }
}
