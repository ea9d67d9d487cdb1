package dev.cairn.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DatasetTest {
  @Test
  void keysAreSixteenBytesThatSpellTheirNumber() {
    Dataset dataset = new Dataset(1_000_000_000, 100);

    assertThat(dataset.key(0)).hasSize(16).asString().isEqualTo("bench:0000000000");
    assertThat(dataset.key(999_999_907)).asString().isEqualTo("bench:0999999907");
  }

  @Property(tries = 200)
  void aValueBelongsToItsKeyAloneAndOnlyWhenWhole(
      @ForAll @IntRange(max = 999) int key,
      @ForAll long stamp,
      @ForAll @IntRange(min = 16, max = 120) int size) {
    Dataset dataset = new Dataset(1_001, size);
    byte[] value = dataset.value(key, stamp);

    assertThat(value).hasSize(size).isNotEqualTo(dataset.value(key, stamp + 1));
    assertThat(dataset.belongsTo(key, value)).isTrue();
    assertThat(dataset.belongsTo(key + 1, value)).isFalse();
    assertThat(dataset.belongsTo(key, null)).isFalse();
    assertThat(dataset.belongsTo(key, new byte[size])).isFalse();
    assertThat(dataset.belongsTo(key, Arrays.copyOf(value, size - 1))).isFalse();
    for (int at = 0; at < size; at++) {
      byte[] damaged = value.clone();
      damaged[at] ^= (byte) (1 << at % 8);
      assertThat(dataset.belongsTo(key, damaged)).isFalse();
    }
  }
}
