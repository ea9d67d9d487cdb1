package dev.cairn.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PopularityTest {
  private static final int DRAWS = 400_000;

  @Test
  void pureWorkloadsChooseEveryKeyEquallyOften() {
    for (int count : sortedCounts(Workload.GET256, 100)) {
      assertLikely(count, 0.01);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 100_000})
  void mixesFollowZipfsLaw(int keys) {
    double[] weights =
        IntStream.rangeClosed(1, keys).mapToDouble(r -> Math.pow(r, -0.99)).toArray();
    double total = Arrays.stream(weights).sum();

    int[] counts = sortedCounts(Workload.MIX95, keys);

    for (int rank = 0; rank < Math.min(keys, 20); rank++) {
      assertLikely(counts[keys - 1 - rank], weights[rank] / total);
    }
  }

  @Test
  void mixesReachEveryKey() {
    assertThat(sortedCounts(Workload.MIX50, 1_000)).doesNotContain(0);
  }

  private static int[] sortedCounts(Workload workload, int keys) {
    Popularity popularity = workload.popularity(keys);
    SplittableRandom random = new SplittableRandom(1);
    int[] counts = new int[keys];
    for (int i = 0; i < DRAWS; i++) {
      counts[popularity.pick(random)]++;
    }
    Arrays.sort(counts);
    return counts;
  }

  private static void assertLikely(int count, double probability) {
    double deviation = Math.sqrt(DRAWS * probability * (1 - probability));
    assertThat((double) count).isCloseTo(DRAWS * probability, within(4 * deviation));
  }
}
