package dev.cairn.protocol.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.key.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The serving end of one connection. Owned by the channel's event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class Session extends Frames {
  private static final int MAX_HELLO_BYTES = 1024;
  private static final int STALL_SECONDS = 10;
  private static final int NO_FRAME = -1;

  private final Channel channel;
  private final Server server;
  private @Nullable Budget budget;
  private Gate.@Nullable Pass pass;
  private boolean greeted;
  private boolean fromNode;

  /** The payload size of the admitted frame that is still arriving. */
  private int arrivingBytes = NO_FRAME;

  private long progress;

  Session(Channel channel, Server server) {
    this.channel = channel;
    this.server = server;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    watchForStall();
  }

  /** A caller that never greets, or stops in mid-frame or mid-reply, must not hold memory. */
  private void watchForStall() {
    long before = progress;
    boolean owing = isOwing();
    channel
        .eventLoop()
        .schedule(
            () -> channel.eventLoop().execute(() -> closeIfStalled(owing, before)),
            STALL_SECONDS,
            SECONDS);
  }

  private void closeIfStalled(boolean wasOwing, long progressBefore) {
    if (wasOwing && isOwing() && progress == progressBefore) {
      channel.close();
    } else if (channel.isActive()) {
      watchForStall();
    }
  }

  private boolean isOwing() {
    return budget == null || arrivingBytes != NO_FRAME || !channel.isWritable();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
    progress++;
    super.channelRead(context, bytes);
  }

  @Override
  boolean admit(int callId, int payloadBytes) {
    if (budget == null) {
      if (greeted || payloadBytes > MAX_HELLO_BYTES) {
        throw new CorruptedFrameException("the first frame is not a greeting");
      }
      return true;
    } else if (!fromNode && payloadBytes > Limits.MAX_REQUEST_BYTES) {
      refuse(
          callId,
          Fault.INVALID,
          Limits.exceeded("request", payloadBytes, Limits.MAX_REQUEST_BYTES));
      return false;
    } else if (!budget.tryTake(payloadBytes)) {
      refuse(callId, Fault.BUSY, "the node is busy");
      return false;
    }
    arrivingBytes = payloadBytes;
    return true;
  }

  @Override
  void onFrame(int kind, int callId, byte[] payload) {
    Budget held = budget;
    if (held == null) {
      greet(kind, callId, payload);
      return;
    }
    arrivingBytes = NO_FRAME;
    int requestBytes = payload.length;
    CompletableFuture<byte[]> result =
        fromNode || kind < Method.FIRST_PEER_ID
            ? server.services().serve(kind, payload, requireNonNull(pass))
            : failedFuture(new CallException(Fault.INVALID, "only nodes may make this call"));
    result.whenComplete((reply, error) -> {
      held.release(requestBytes);
      if (error == null) {
        reply(held, callId, reply);
      } else {
        CallException failure = CallException.from(error);
        refuse(callId, failure.fault(), failure.getMessage());
      }
    });
  }

  private void greet(int kind, int callId, byte[] payload) {
    if (kind != Hello.METHOD.id()) {
      throw new CorruptedFrameException("the first frame is not a greeting");
    }
    Hello hello = Hello.METHOD.request().decode(payload);
    greeted = true;
    server
        .services()
        .admit(hello, Subject.behind(channel))
        .whenCompleteAsync(
            (admitted, error) -> {
              if (error == null) {
                welcome(callId, hello, admitted);
              } else {
                send(channel, frame(FAILURE, callId, CallException.from(error).encode()))
                    .addListener(ChannelFutureListener.CLOSE);
              }
            },
            channel.eventLoop());
  }

  private void welcome(int callId, Hello hello, Gate.Pass admitted) {
    pass = admitted;
    fromNode = hello.callerNode() != 0;
    Budget granted = server.budget(fromNode);
    budget = granted;
    Runnable welcome = () -> send(channel, frame(REPLY, callId, new byte[0]));
    if (fromNode
        && channel
            .isActive()) { // The caller waits for the welcome, so nothing arrives while the channel
      // changes loops.
      channel
          .deregister()
          .addListener(_ -> server.peerLoop().register(channel).addListener(_ -> welcome.run()));
    } else {
      welcome.run();
    }
  }

  private void reply(Budget held, int callId, byte[] payload) {
    int replyBytes = payload.length;
    if (held.tryTake(replyBytes)) {
      write(frame(REPLY, callId, payload), () -> held.release(replyBytes));
    } else {
      // The call was served, so "busy", which means "not applied", would be a lie.
      refuse(callId, Fault.UNKNOWN, "the node is too busy to reply");
    }
  }

  private void refuse(int callId, Fault fault, String message) {
    write(frame(FAILURE, callId, new CallException(fault, message).encode()), () -> {});
  }

  /** May be called from any thread. */
  private void write(ByteBuf frame, Runnable whenDone) {
    if (!channel.eventLoop().inEventLoop()) {
      channel.eventLoop().execute(() -> write(frame, whenDone));
      return;
    }
    send(channel, frame)
        .addListener(_ -> {
          progress++;
          whenDone.run();
        });
  }

  /** A caller that does not take its replies is not read from. */
  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    channel.config().setAutoRead(channel.isWritable());
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    // The decoder would ask for more input even with reading switched off.
    discardSomeReadBytes();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    if (budget != null && arrivingBytes != NO_FRAME) {
      budget.release(arrivingBytes);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    channel.close();
  }
}
