package dev.cairn.protocol.wire;

import io.protostuff.ByteArrayInput;
import io.protostuff.WireFormat;
import java.io.IOException;
import java.util.Arrays;

/** Protostuff's input with every length checked before anything is allocated for it. */
final class Decoder {
  private final byte[] bytes;
  private final ByteArrayInput in;
  private int elementsLeft;

  Decoder(byte[] bytes, int maxElements) {
    this.bytes = bytes;
    this.in = new ByteArrayInput(bytes, false);
    this.elementsLeft = maxElements;
  }

  /** The next field's number, or 0 at the end of the current message. */
  int nextField() throws IOException {
    if (in.currentOffset() > in.currentLimit()) {
      throw new MalformedException("a field runs past the end");
    }
    return WireFormat.getTagFieldNumber(in.readTag());
  }

  long varint() throws IOException {
    expect(WireFormat.WIRETYPE_VARINT);
    return in.readRawVarint64();
  }

  int fixed32() throws IOException {
    expect(WireFormat.WIRETYPE_FIXED32);
    return in.readRawLittleEndian32();
  }

  long fixed64() throws IOException {
    expect(WireFormat.WIRETYPE_FIXED64);
    return in.readRawLittleEndian64();
  }

  byte[] bytes() throws IOException {
    int end = delimitedEnd();
    byte[] copy = Arrays.copyOfRange(bytes, in.currentOffset(), end);
    in.setBounds(end, in.currentLimit());
    return copy;
  }

  Object nested(Nested shape) throws IOException {
    int end = delimitedEnd();
    int outerEnd = in.currentLimit();
    in.setBounds(in.currentOffset(), end);
    Object value = shape.readFields(this);
    in.setBounds(end, outerEnd);
    return value;
  }

  void countElement() {
    if (elementsLeft-- == 0) {
      throw new MalformedException("too many elements");
    }
  }

  void skip() throws IOException {
    switch (wireType()) {
      case WireFormat.WIRETYPE_VARINT -> in.readRawVarint64();
      case WireFormat.WIRETYPE_FIXED32 -> in.readRawLittleEndian32();
      case WireFormat.WIRETYPE_FIXED64 -> in.readRawLittleEndian64();
      default -> in.setBounds(delimitedEnd(), in.currentLimit());
    }
  }

  private int delimitedEnd() throws IOException {
    expect(WireFormat.WIRETYPE_LENGTH_DELIMITED);
    int length = in.readRawVarint32();
    if (length < 0 || length > in.currentLimit() - in.currentOffset()) {
      throw new MalformedException("a length runs past the end");
    }
    return in.currentOffset() + length;
  }

  private void expect(int wireType) {
    if (wireType() != wireType) {
      int field = WireFormat.getTagFieldNumber(in.getLastTag());
      throw new MalformedException("field " + field + " was written as another type");
    }
  }

  private int wireType() {
    return WireFormat.getTagWireType(in.getLastTag());
  }
}
