package dev.cairn.protocol.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FramesTest {
  @Property(seed = "1", tries = 200)
  void admittedFramesArriveWholeWhereverTheStreamIsCut(@ForAll long seed) {
    Random random = new Random(seed);
    List<byte[]> admitted = new ArrayList<>();
    ByteBuf stream = Unpooled.buffer();
    for (int i = 0; i < 20; i++) {
      byte[] payload = new byte[random.nextBoolean() ? random.nextInt(3) : random.nextInt(300)];
      random.nextBytes(payload);
      int callId = random.nextInt();
      ByteBuf frame = Frames.frame(Frames.REPLY, callId, payload);
      stream.writeBytes(frame);
      frame.release();
      if (callId > 0) {
        admitted.add(payload);
      }
    }
    Collector collector = new Collector();
    EmbeddedChannel channel = new EmbeddedChannel(collector);

    while (stream.isReadable()) {
      channel.writeInbound(
          stream.readBytes(Math.min(stream.readableBytes(), random.nextInt(1, 100))));
    }

    assertThat(collector.arrived).containsExactlyElementsOf(admitted);
  }

  @Test
  void aConnectionThatClosesInMidFrameLetsGoOfThePayload() {
    Collector collector = new Collector();
    EmbeddedChannel channel = new EmbeddedChannel(collector);
    channel.writeInbound(frame().writerIndex(Frames.HEADER_BYTES));
    assertThat(collector).extracting("arriving").isNotNull();

    channel.finishAndReleaseAll();

    assertThat(collector).extracting("arriving").isNull();
  }

  @Test
  void nothingIsReadAfterABrokenFrameThoughTheConnectionIsStillOpen() {
    Collector collector = new Collector();
    EmbeddedChannel channel = new EmbeddedChannel(collector);
    assertThatThrownBy(() -> channel.writeInbound(frame().setByte(Frames.HEADER_BYTES, 1)))
        .isInstanceOf(CorruptedFrameException.class);

    channel.writeInbound(frame());

    assertThat(collector.arrived).isEmpty();
  }

  private static ByteBuf frame() {
    return Frames.frame(Frames.REPLY, 1, new byte[100]);
  }

  /** Admits the frames whose call id is positive. */
  private static final class Collector extends Frames {
    final List<byte[]> arrived = new ArrayList<>();

    @Override
    boolean admit(int callId, int payloadBytes) {
      return callId > 0;
    }

    @Override
    void onFrame(int kind, int callId, byte[] payload) {
      arrived.add(payload);
    }
  }
}
