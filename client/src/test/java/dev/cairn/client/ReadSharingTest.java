package dev.cairn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Function.identity;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.data.Read;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ReadSharingTest {
  @Test
  void equalGetsTravelOnceWithTheirNumber() {
    ReadSharing sharing = share(List.of("a", "b", "a", "a"));

    assertThat(sharing.reads).hasSize(2);
    assertThat(((Read.Shared) sharing.reads.get(0)).reads()).isEqualTo(3);
  }

  @Property(seed = "1", tries = 200)
  void eachGetsItsOwnKeyAndNonePassesAReadOfItsSlot(
      @ForAll @Size(min = 1, max = 50) List<@IntRange(max = 5) Integer> picks) {
    List<String> keys = picks.stream().map(pick -> "{" + pick % 3 + "}" + pick).toList();

    ReadSharing sharing = share(keys);

    int[] latest = new int[3];
    for (int i = 0; i < keys.size(); i++) {
      assertThat(sharing.reads.get(sharing.placeOf(i)).keys().get(0))
          .asString(UTF_8)
          .isEqualTo(keys.get(i));
      assertThat(sharing.placeOf(i)).isGreaterThanOrEqualTo(latest[picks.get(i) % 3]);
      latest[picks.get(i) % 3] = sharing.placeOf(i);
    }
  }

  private static ReadSharing share(List<String> keys) {
    return new ReadSharing(
        keys.stream()
            .map(key ->
                new Operation(Request.of(Read.Get.of(key.getBytes(UTF_8)), identity()), 0, 0))
            .toList());
  }
}
