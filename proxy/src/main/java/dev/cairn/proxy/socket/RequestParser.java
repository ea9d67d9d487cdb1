package dev.cairn.proxy.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Mistake;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts bytes into commands, be they arrays of bulk strings or inline. For one thread. */
final class RequestParser {
  /** The stream makes no sense from here on. A null message is not to be answered. */
  static final class Garbled extends RuntimeException {
    Garbled(@Nullable String reason) {
      super(reason == null ? null : "ERR Protocol error: " + reason, null, false, false);
    }
  }

  private static final int MAX_LINE_BYTES = 64 << 10;

  /**
   * What Redis would take. Up to this, a command past Cairn's limits is passed over and refused.
   */
  private static final long MAX_BULK_BYTES = 512 << 20;

  private static final long INCOMPLETE = Long.MIN_VALUE;
  private static final int NO_BULK = -1;

  private List<byte[]> words = List.of();
  private long wordsLeft;
  private long heldBytes;
  private long bulkBytes = NO_BULK;
  private @Nullable String excess;

  /** Of the command that is arriving. */
  long heldBytes() {
    return heldBytes;
  }

  /**
   * The next whole command, or null if more bytes are needed. Nothing is allocated for a length
   * that has only been declared.
   *
   * @throws Mistake in place of a command that is past a limit
   */
  @Nullable List<byte[]> next(ByteBuf in) {
    while (wordsLeft == 0) {
      if (!in.isReadable()) {
        return null;
      }
      if (in.getByte(in.readerIndex()) != '*') {
        List<byte[]> inline = inline(in);
        if (inline == null || !inline.isEmpty()) {
          return inline;
        }
      } else if (!begin(in)) {
        return null;
      }
    }
    for (; wordsLeft > 0; wordsLeft--) {
      if (!readWord(in)) {
        return null;
      }
    }
    List<byte[]> command = words;
    words = List.of();
    heldBytes = 0;
    if (excess != null) {
      throw Mistake.of(excess);
    }
    return command;
  }

  private boolean begin(ByteBuf in) {
    long count = number(in, "multibulk", Integer.MAX_VALUE);
    wordsLeft = Math.max(0, count);
    words = new ArrayList<>((int) Math.min(wordsLeft, 16));
    excess = count > Limits.MAX_WORDS ? Limits.tooManyWords(count) : null;
    return count != INCOMPLETE;
  }

  private boolean readWord(ByteBuf in) {
    if (bulkBytes == NO_BULK && !readLength(in)) {
      return false;
    }
    if (excess != null) {
      int passed = (int) Math.min(bulkBytes, in.readableBytes());
      in.skipBytes(passed);
      bulkBytes -= passed;
    }
    if (in.readableBytes() < bulkBytes + 2) {
      return false;
    }
    if (excess == null) {
      byte[] word = new byte[(int) bulkBytes];
      in.readBytes(word);
      words.add(word);
      heldBytes += word.length + Limits.WORD_BYTES;
    }
    if (in.readShort() != ('\r' << 8 | '\n')) {
      throw new Garbled("a bulk string is longer than declared");
    }
    bulkBytes = NO_BULK;
    return true;
  }

  private boolean readLength(ByteBuf in) {
    if (!in.isReadable()) {
      return false;
    }
    char type = (char) in.getUnsignedByte(in.readerIndex());
    if (type != '$') {
      throw new Garbled("expected '$', got '" + type + "'");
    }
    long length = number(in, "bulk", MAX_BULK_BYTES);
    if (length == INCOMPLETE) {
      return false;
    } else if (length < 0) {
      throw new Garbled("invalid bulk length");
    }
    if (excess == null && length > Limits.MAX_VALUE_BYTES) {
      excess = Limits.exceeded("value", length, Limits.MAX_VALUE_BYTES);
    } else if (excess == null && heldBytes + length > Limits.MAX_REQUEST_BYTES) {
      excess = Limits.exceeded("request", heldBytes + length, Limits.MAX_REQUEST_BYTES);
    }
    bulkBytes = length;
    return true;
  }

  /** Takes a line of a type and a number, which is -1 if it is negative. */
  private static long number(ByteBuf in, String what, long max) {
    int first = in.readerIndex() + 1;
    int digits = first < in.writerIndex() && in.getByte(first) == '-' ? first + 1 : first;
    long number = 0;
    for (int at = digits; at + 1 < in.writerIndex(); at++) {
      int digit = in.getByte(at) - '0';
      if (digit + '0' == '\r' && at > digits && in.getByte(at + 1) == '\n') {
        in.readerIndex(at + 2);
        return digits == first ? number : -1;
      } else if (digit < 0
          || digit > 9
          || (number == 0 && at > digits)
          || 10 * number + digit > max) {
        throw new Garbled("invalid " + what + " length");
      }
      number = 10 * number + digit;
    }
    return INCOMPLETE;
  }

  private static @Nullable List<byte[]> inline(ByteBuf in) {
    int length = in.bytesBefore(Math.min(in.readableBytes(), MAX_LINE_BYTES), (byte) '\n');
    if (length < 0 && in.readableBytes() >= MAX_LINE_BYTES) {
      throw new Garbled("too big inline request");
    }
    return length < 0
        ? null
        : InlineCommand.split(in.readCharSequence(length + 1, ISO_8859_1).toString());
  }
}
