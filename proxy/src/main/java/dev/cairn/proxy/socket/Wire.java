package dev.cairn.proxy.socket;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

/**
 * One client's socket. Owned by its event loop.
 *
 * <p>Some clients write a whole pipeline before they read any of it, so commands go on being run
 * until much is unsent. How large a reply will be is not known beforehand. So few of the commands
 * that fetch data are under way at once, and fewer after a large reply.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
public final class Wire extends ChannelInboundHandlerAdapter {
  private static final int MIN_WINDOW = 4;
  private static final int MAX_WINDOW = 64;
  private static final int MAX_UNDER_WAY = 4_096;
  private static final long WINDOW_BYTES = 8 << 20;
  private static final long MAX_UNSENT_BYTES = 32 << 20;
  private static final int MAX_UNREAD_BYTES = 64 << 10;
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int STALL_SECONDS = 30;

  /** What a command under way costs beyond its words. */
  private static final int OVERHEAD_BYTES = 400;

  private static final byte[] NOTHING = {};

  private final RequestParser parser = new RequestParser();
  private final Queue<Reply> replies = new ArrayDeque<>();
  private final Channel channel;
  private final Sockets sockets;
  private final Interpreter interpreter;
  private ByteBuf in = Unpooled.EMPTY_BUFFER;
  private int window = MIN_WINDOW;
  private int fetching;

  /** Of commands under way and replies that wait their turn, and of those given to the socket. */
  private long pendingBytes;

  private long unsentBytes;
  private long countedBytes;
  private long sentChunks;
  private boolean turnDue;
  private boolean watchingForStall;
  private boolean inputEnded;
  private boolean stopped;

  public Wire(Channel channel, Sockets sockets, Interpreter interpreter) {
    this.channel = channel;
    this.sockets = sockets;
    this.interpreter = interpreter;
    sockets.open.add(this);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    in = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(channel.alloc(), in, (ByteBuf) bytes);
    runCommands();
  }

  /** A script may close its side as soon as it has written, and still want its replies. */
  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      interpreter.hangUp();
      runCommands();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    close();
  }

  long heldBytes() {
    return countedBytes;
  }

  void close() {
    if (sockets.open.remove(this)) {
      stopped = true;
      channel.close();
      replies.stream().filter(reply -> reply.bytes != null).forEach(reply -> keep(reply, NOTHING));
      interpreter.hangUp();
      takeTurnSoon();
    }
  }

  void drain() {
    stopReading();
    interpreter.hangUp();
    takeTurnSoon();
  }

  void stopReading() {
    stopped = true;
  }

  void hold(long moreBytes) {
    pendingBytes += moreBytes;
    takeTurnSoon();
  }

  void onFetch() {
    fetching++;
  }

  void onReply(Reply reply, byte[] bytes) {
    if (reply.fetches) {
      fetching--;
      window =
          (int)
              Math.max(
                  1,
                  Math.min(Math.min(2L * window, MAX_WINDOW), WINDOW_BYTES / (bytes.length + 1)));
    }
    keep(reply, channel.isOpen() ? bytes : NOTHING);
  }

  private void keep(Reply reply, byte[] bytes) {
    hold(bytes.length - reply.heldBytes);
    reply.heldBytes = bytes.length;
    reply.bytes = bytes;
  }

  private void runCommands() {
    boolean starved = false;
    while (!starved && mayRun()) {
      starved = !runNext();
    }
    stopped |= starved && inputEnded;
    if (stopped || !in.isReadable()) {
      in.release();
      in = Unpooled.EMPTY_BUFFER;
    } else {
      in.discardSomeReadBytes();
    }
    channel.config().setAutoRead(!inputEnded && (starved || in.readableBytes() < MAX_UNREAD_BYTES));
    if (stopped && replies.isEmpty() && unsentBytes == 0) {
      close();
    }
    long held =
        pendingBytes
            + unsentBytes
            + (stopped ? 0 : in.readableBytes() + parser.heldBytes() + interpreter.heldBytes());
    long more = held - countedBytes;
    countedBytes = held;
    sockets.count(more);
  }

  private boolean mayRun() {
    return !stopped
        && interpreter.isReady()
        && unsentBytes < MAX_UNSENT_BYTES
        && (replies.isEmpty()
            || (fetching < window
                && replies.size() < MAX_UNDER_WAY
                && pendingBytes < WINDOW_BYTES
                && !sockets.areCrowded()));
  }

  /** Says false if the next command has not arrived whole. */
  private boolean runNext() {
    List<byte[]> words;
    try {
      words = parser.next(in);
    } catch (Mistake tooLarge) {
      interpreter.refuse(tooLarge, enqueue(List.of()));
      return true;
    } catch (RequestParser.Garbled garbled) {
      Reply last = enqueue(List.of());
      last.thenClose();
      last.send(
          RespWriter.encode(
              false, out -> Optional.ofNullable(garbled.getMessage()).ifPresent(out::error)));
      return true;
    }
    if (words != null) {
      interpreter.run(words, enqueue(words));
    }
    return words != null;
  }

  private Reply enqueue(List<byte[]> words) {
    int bytes = OVERHEAD_BYTES + Limits.sizeOf(words);
    Reply reply = new Reply(this, bytes);
    pendingBytes += bytes;
    replies.add(reply);
    return reply;
  }

  /** The replies that come in one turn of the loop share a system call. */
  private void takeTurnSoon() {
    if (!turnDue && !channel.eventLoop().isShuttingDown()) {
      turnDue = true;
      channel.eventLoop().execute(this::takeTurn);
    }
  }

  private void takeTurn() {
    while (!replies.isEmpty() && replies.element().bytes != null) {
      writeChunk();
    }
    channel.flush();
    turnDue = false;
    watchForStall();
    runCommands();
  }

  private void writeChunk() {
    int count = 0;
    int length = 0;
    for (Reply reply : replies) {
      if (reply.bytes == null || length >= CHUNK_BYTES) {
        break;
      }
      count++;
      length += reply.bytes.length;
    }
    ByteBuf chunk = channel.alloc().ioBuffer(length);
    for (int i = 0; i < count; i++) {
      chunk.writeBytes(replies.remove().bytes);
    }
    int chunkBytes = length;
    pendingBytes -= chunkBytes;
    unsentBytes += chunkBytes;
    channel
        .write(chunk)
        .addListener(_ -> {
          unsentBytes -= chunkBytes;
          sentChunks++;
          takeTurnSoon();
        });
  }

  /** A client that neither reads nor can write would otherwise hang for ever. */
  private void watchForStall() {
    if (!watchingForStall && (unsentBytes >= MAX_UNSENT_BYTES || (stopped && unsentBytes > 0))) {
      watchingForStall = true;
      long before = sentChunks;
      channel
          .eventLoop()
          .schedule(
              () -> {
                watchingForStall = false;
                if (sentChunks == before) {
                  close();
                } else {
                  watchForStall();
                }
              },
              STALL_SECONDS,
              SECONDS);
    }
  }
}
