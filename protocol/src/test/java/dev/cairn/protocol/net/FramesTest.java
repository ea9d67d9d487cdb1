package dev.cairn.protocol.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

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
    List<byte[]> arrived = new ArrayList<>();
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new Frames() {
              @Override
              boolean admit(int callId, int payloadBytes) {
                return callId > 0;
              }

              @Override
              void onFrame(int kind, int callId, byte[] payload) {
                arrived.add(payload);
              }
            });

    while (stream.isReadable()) {
      channel.writeInbound(
          stream.readBytes(Math.min(stream.readableBytes(), random.nextInt(1, 100))));
    }

    assertThat(arrived).containsExactlyElementsOf(admitted);
  }
}
