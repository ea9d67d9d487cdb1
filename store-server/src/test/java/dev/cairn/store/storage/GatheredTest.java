package dev.cairn.store.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatheredTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void behavesLikeASortedMapEachTimeItIsUsed(long seed) {
    Random random = new Random(seed);
    Gathered gathered = new Gathered();
    for (int keys : List.of(3_000, 5, 20_000, 100)) {
      Map<Key, byte[]> model = new TreeMap<>();
      for (int step = 0; step < 3 * keys; step++) {
        int number = random.nextInt(keys);
        Key key =
            number == 0
                ? Layout.state(1)
                : Layout.item(1, number % 700, ("k" + number).getBytes(UTF_8));
        assertThat(gathered.get(key)).isEqualTo(model.get(key));
        byte[] value = new byte[random.nextInt(40)];
        random.nextBytes(value);
        gathered.warm(List.of(key));
        gathered.put(key, value);
        model.put(key, value);
      }
      Map<Key, byte[]> taken = new LinkedHashMap<>();
      gathered.forEachSorted((key, value) -> assertThat(taken.put(new Key(key), value)).isNull());
      assertThat(taken).containsExactlyEntriesOf(model);
      gathered.clear(keys * 100L);
    }
  }

  @Test
  void aValueThatKeepsGrowingLeavesLittleBehind() {
    Gathered gathered = new Gathered();
    for (int size = 0; size <= 10_000; size++) {
      gathered.put(Layout.state(1), new byte[size]);
    }
    assertThat(gathered.bytes()).isLessThan(70_000);
  }
}
