package dev.cairn.protocol.net;

import dev.cairn.protocol.key.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection, which reads and writes frames: payload length (4 bytes), kind (1), call
 * id (4), CRC32C of kind, id and payload (4), payload. The kind is a method's id, {@link #REPLY} or
 * {@link #FAILURE}. A broken frame closes the connection. Owned by the channel's event loop.
 */
abstract class Frames extends ByteToMessageDecoder {
  static final int REPLY = 0;
  static final int FAILURE = 1;
  static final int HEADER_BYTES = 13;

  /** A largest request still fits once it is wrapped in a Raft message. */
  static final int MAX_PAYLOAD_BYTES = Limits.MAX_REQUEST_BYTES + (4 << 20);

  /** Keeps a frame of tiny elements from decoding into far more memory than it took to send. */
  static final int MAX_ELEMENTS = 1 << 19;

  /** A frame whose payload is being filled in, so that no buffer has to grow to hold it. */
  private record Arriving(int kind, int callId, int checksum, byte[] payload) {}

  /** Null while a frame is passed over. */
  private @Nullable Arriving arriving;

  private int bytesToCome;
  private boolean unreadable;

  private boolean flushQueued;

  /** Decides, from the header alone, whether to read a frame or pass over it. */
  abstract boolean admit(int callId, int payloadBytes);

  abstract void onFrame(int kind, int callId, byte[] payload);

  /** Builds a frame. May be called from any thread. */
  static ByteBuf frame(int kind, int callId, byte[] payload) {
    return ByteBufAllocator.DEFAULT
        .ioBuffer(HEADER_BYTES + payload.length)
        .writeInt(payload.length)
        .writeByte(kind)
        .writeInt(callId)
        .writeInt(checksum(kind, callId, payload))
        .writeBytes(payload);
  }

  /** Writes a frame. Frames written in one turn of the event loop share a system call. */
  final ChannelFuture send(Channel channel, ByteBuf frame) {
    ChannelFuture written = channel.write(frame);
    if (!flushQueued) {
      flushQueued = true;
      channel
          .eventLoop()
          .execute(() -> {
            flushQueued = false;
            channel.flush();
          });
    }
    return written;
  }

  @Override
  protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    // Under TLS a connection stays active for a while after it is told to close.
    if (unreadable || !context.channel().isActive()) {
      in.skipBytes(in.readableBytes());
    } else if (bytesToCome > 0 || in.readableBytes() >= HEADER_BYTES) {
      try {
        if (bytesToCome == 0) {
          readHeader(in);
        }
        readPayload(in);
      } catch (RuntimeException e) {
        unreadable = true;
        throw e;
      }
    }
  }

  /** Timers may keep this handler for long after a frame's memory has stopped being counted. */
  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    arriving = null;
    super.channelInactive(context);
  }

  private void readHeader(ByteBuf in) {
    int length = in.readInt();
    int kind = in.readUnsignedByte();
    int callId = in.readInt();
    int checksum = in.readInt();
    if (length < 0 || length > MAX_PAYLOAD_BYTES) {
      throw new CorruptedFrameException("a frame claims " + length + " bytes");
    }
    arriving =
        admit(callId, length) ? new Arriving(kind, callId, checksum, new byte[length]) : null;
    bytesToCome = length;
  }

  private void readPayload(ByteBuf in) {
    int bytes = Math.min(bytesToCome, in.readableBytes());
    Arriving frame = arriving;
    if (frame == null) {
      in.skipBytes(bytes);
    } else {
      in.readBytes(frame.payload, frame.payload.length - bytesToCome, bytes);
    }
    bytesToCome -= bytes;
    if (frame != null && bytesToCome == 0) {
      arriving = null;
      if (frame.checksum != checksum(frame.kind, frame.callId, frame.payload)) {
        throw new CorruptedFrameException("a frame fails its checksum");
      }
      onFrame(frame.kind, frame.callId, frame.payload);
    }
  }

  private static int checksum(int kind, int callId, byte[] payload) {
    CRC32C crc = new CRC32C();
    crc.update(ByteBuffer.allocate(5).put((byte) kind).putInt(callId).array());
    crc.update(payload);
    return (int) crc.getValue();
  }
}
