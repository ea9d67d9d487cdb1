package dev.cairn.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.net.Hello;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class MessageTypeTest {
  private static final MessageType<Writes> WRITES = Writes.METHOD.request();
  private static final List<MessageType<?>> TYPES =
      List.of(
          WRITES,
          Reads.METHOD.request(),
          Reads.METHOD.reply(),
          Routes.METHOD.reply(),
          MessageType.of(Hello.class));

  @Property(seed = "1", tries = 300)
  void aMessageComesBackAsItWas(@ForAll("batches") Writes batch) {
    assertThat(WRITES.decode(WRITES.encode(batch))).usingRecursiveComparison().isEqualTo(batch);
  }

  @Property(seed = "2", tries = 2000)
  void arbitraryBytesDecodeOrFailCleanly(@ForAll @Size(max = 64) byte[] bytes) {
    TYPES.forEach(type -> decodesOrFailsCleanly(type, bytes));
  }

  @Property(seed = "3", tries = 2000)
  void mutatedMessagesDecodeOrFailCleanly(@ForAll("batches") Writes batch, @ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = WRITES.encode(batch);
    int at = random.nextInt(bytes.length);
    switch (random.nextInt(3)) {
      case 0 -> bytes[at] = (byte) random.nextInt();
      case 1 -> bytes = Arrays.copyOf(bytes, at);
      default -> {
        byte[] hugeLength = {-1, -1, -1, -1, 7};
        System.arraycopy(hugeLength, 0, bytes, at, Math.min(5, bytes.length - at));
      }
    }
    decodesOrFailsCleanly(WRITES, bytes);
  }

  @Test
  void refusesMoreElementsThanAllowed() {
    Reads reads = new Reads(1, 1, Collections.nCopies(11, Read.Get.of(new byte[0])));
    byte[] bytes = Reads.METHOD.request().encode(reads);

    assertThat(Reads.METHOD.request().decode(bytes, 11).commands()).hasSize(11);
    assertThatThrownBy(() -> Reads.METHOD.request().decode(bytes, 10))
        .hasMessageContaining("too many elements");
  }

  private static void decodesOrFailsCleanly(MessageType<?> type, byte[] bytes) {
    attempt(type, bytes); // The first run may load classes.
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    attempt(type, bytes);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1 << 20);
  }

  private static void attempt(MessageType<?> type, byte[] bytes) {
    try {
      assertThat(type.decode(bytes)).isNotNull();
    } catch (MalformedException e) {
      assertThat(e).hasMessageStartingWith("not a valid ");
    }
  }

  @Provide
  Arbitrary<Writes> batches() {
    Arbitrary<byte[]> bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(20);
    Arbitrary<Expiry> expiry =
        Arbitraries.<Expiry>of(new Expiry.Keep(), new Expiry.After(5), new Expiry.At(7))
            .injectNull(0.3);
    Arbitrary<Integer> ints = Arbitraries.integers();
    Arbitrary<Long> longs = Arbitraries.longs();
    Arbitrary<Write> write =
        Arbitraries.oneOf(
            Combinators.combine(bytes, bytes.injectNull(0.5), bytes, longs, expiry)
                .as(Write.Put::new),
            Combinators.combine(bytes, bytes.injectNull(0.5), longs).as(Write.Delete::new),
            Combinators.combine(bytes, bytes.injectNull(0.5), expiry).as(Write.Expire::new),
            Combinators.combine(bytes, bytes.injectNull(0.5), longs, longs, longs, longs, expiry)
                .as(Write.Add::new));
    return Combinators.combine(ints, longs, write.list().ofMinSize(1).ofMaxSize(5))
        .as((shard, client, writes) ->
            new Writes(
                shard,
                shard,
                client,
                LongStream.range(0, writes.size()).toArray(),
                writes,
                client,
                0,
                client));
  }
}
