package dev.cairn.chaos.scale;

import static java.util.stream.Collectors.toMap;

import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.Namespace;
import dev.cairn.client.Scan;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Many keys that are written once, with values that do not compress. */
final class Ballast {

  private static final int BATCH = 10_000;

  private final Namespace<String, byte[]> data;
  private final int keys;
  private final int valueBytes;

  Ballast(Cairn client, int keys, int valueBytes) {
    this.valueBytes = valueBytes;
    client.admin().createNamespace("ballast");
    this.data = client.namespace("ballast", Codec.utf8(), Codec.bytes());
    this.keys = keys;
  }

  void write() {
    for (int first = 0; first < keys; first += BATCH) {
      data.putAll(
          IntStream.range(first, Math.min(first + BATCH, keys))
              .boxed()
              .collect(toMap(Object::toString, this::value)));
    }
  }

  /** How many are missing or have changed. */
  long countWrong() {
    return keys
        - data.stream(Scan.all())
            .filter(entry ->
                Arrays.equals(entry.getValue().value(), value(Integer.parseInt(entry.getKey()))))
            .count();
  }

  private byte[] value(int key) {
    byte[] value = new byte[valueBytes];
    new SplittableRandom(key).nextBytes(value);
    return value;
  }
}
