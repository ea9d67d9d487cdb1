package dev.cairn.protocol.wire;

import io.protostuff.CustomSchema;
import io.protostuff.Output;
import java.io.IOException;

/** A shape that is a message of its own. Protostuff calls back only {@link #writeTo}. */
abstract class Nested extends CustomSchema<Object> implements Shape {
  Nested() {
    super(null);
  }

  @Override
  public abstract void writeTo(Output out, Object value) throws IOException;

  /** Reads fields up to the end of the current message. */
  abstract Object readFields(Decoder in) throws IOException;

  @Override
  public final void write(Output out, int field, Object value) throws IOException {
    out.writeObject(field, value, this, false);
  }

  @Override
  public final Object read(Decoder in) throws IOException {
    return in.nested(this);
  }
}
