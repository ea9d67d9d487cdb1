package dev.cairn.pd.steer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class AllotmentsTest {
  @Property(seed = "1", tries = 200)
  void thePartsAddUpToTheLimitAndNoneIsEmpty(
      @ForAll @Size(min = 1, max = 9) List<@IntRange(min = 0, max = 100) Integer> percents) {
    double[] parts =
        Allotments.fairly(percents.stream().mapToDouble(percent -> percent / 100.0).toArray());

    assertThat(DoubleStream.of(parts).sum()).isCloseTo(1, within(1e-9));
    assertThat(DoubleStream.of(parts).min().orElseThrow()).isPositive();
  }

  @Test
  void oneBusyNodeGetsNearlyAll() {
    assertThat(Allotments.fairly(new double[] {0, 1, 0})[1]).isGreaterThan(0.95);
  }
}
