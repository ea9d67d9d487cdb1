package dev.cairn.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.data.Result;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopiesTest {
  @Test
  void theOldestGoWhenItIsFullAndAHugeValuePushesOutNone() {
    Copies copies = new Copies(Copies.Keeper.ZONE, 100_000);
    for (int i = 0; i < 100; i++) {
      copies.hold(name(i), new Result.Found(new byte[10_000], 1, 0), 0);
      copies.find(name(0));
    }
    copies.hold(name(100), new Result.Found(new byte[90_000], 1, 0), 0);

    assertThat(IntStream.range(0, 100).filter(i -> copies.find(name(i)) != null))
        .containsExactly(0, 92, 93, 94, 95, 96, 97, 98, 99);
    assertThat(copies.find(name(100)).held).isNull();
  }

  private static Copies.Name name(int number) {
    return new Copies.Name(1, ByteBuffer.wrap(new byte[] {(byte) number}));
  }
}
