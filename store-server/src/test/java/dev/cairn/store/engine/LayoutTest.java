package dev.cairn.store.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LayoutTest {
  @Property(seed = "1")
  void escapingKeepsKeysAndTheirOrder(@ForAll("keys") byte[] one, @ForAll("keys") byte[] other) {
    Key first = Layout.item(7, 9, one);
    Key second = Layout.item(7, 9, other);

    assertThat(Layout.itemKey(first)).isEqualTo(one);
    assertThat(Integer.signum(first.compareTo(second)))
        .isEqualTo(Integer.signum(Arrays.compareUnsigned(one, other)));
    assertThat(Arrays.mismatch(first.bytes(), second.bytes()))
        .as("where they differ, as neither is a prefix")
        .isLessThan(first.bytes().length);
  }

  @Provide
  Arbitrary<byte[]> keys() {
    return Arbitraries.of((byte) 0, (byte) 1, (byte) 'a', (byte) 0xFF)
        .array(byte[].class)
        .ofMaxSize(4);
  }
}
