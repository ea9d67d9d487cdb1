package dev.cairn.chaos.network;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;

/** One direction of one connection through the relay. Owned by the relay's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class Pipe extends ByteToMessageDecoder {
  private static final long POLL_MILLIS = 2;

  /** Beyond this many, the sender feels the hold-up, as it would from a full socket buffer. */
  private static final int MAX_HELD_FRAMES = 1_000;

  private record Held(Frame frame, long arrivedNanos) {}

  private final Queue<Held> held = new ArrayDeque<>();
  private final Channel target;
  private final List<Rule> rules;
  private final Uplinks uplinks;
  private final Function<byte[], Frame> labeller;
  private boolean polling;

  Pipe(Channel target, List<Rule> rules, Uplinks uplinks, Function<byte[], Frame> labeller) {
    this.target = target;
    this.rules = rules;
    this.uplinks = uplinks;
    this.labeller = labeller;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.readableBytes() >= Frame.HEADER_BYTES
        && in.readableBytes() >= Frame.HEADER_BYTES + in.getInt(in.readerIndex())) {
      byte[] bytes = new byte[Frame.HEADER_BYTES + in.getInt(in.readerIndex())];
      in.readBytes(bytes);
      Frame frame = labeller.apply(bytes);
      held.add(new Held(frame, uplinks.send(frame)));
      pass(context.channel());
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    pass(context.channel());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  /** Delivers what may go now. What a caller sent before it gave up still arrives, however late. */
  private void pass(Channel source) {
    while (!held.isEmpty() && !mustWait(held.element())) {
      Frame frame = held.remove().frame;
      if (meets(Rule.Action.RESET, frame)) {
        source.close();
        target.close();
      } else if (!meets(Rule.Action.DROP, frame)) {
        target.writeAndFlush(Unpooled.wrappedBuffer(frame.bytes()));
      }
    }
    source.config().setAutoRead(held.size() < MAX_HELD_FRAMES);
    if (held.isEmpty() && !source.isActive()) {
      target.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    } else if (!held.isEmpty() && !polling) {
      polling = true;
      Runnable again =
          () -> {
            polling = false;
            pass(source);
          };
      source.eventLoop().schedule(again, POLL_MILLIS, MILLISECONDS);
    }
  }

  private boolean mustWait(Held next) {
    long waitedMillis = NANOSECONDS.toMillis(System.nanoTime() - next.arrivedNanos);
    return System.nanoTime() - next.arrivedNanos < 0
        || meets(Rule.Action.STALL, next.frame)
        || rules.stream()
            .anyMatch(rule -> waitedMillis < rule.millis() && rule.applies().test(next.frame));
  }

  private boolean meets(Rule.Action action, Frame frame) {
    return rules.stream().anyMatch(rule -> rule.action() == action && rule.applies().test(frame));
  }
}
