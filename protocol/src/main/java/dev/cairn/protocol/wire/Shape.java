package dev.cairn.protocol.wire;

import io.protostuff.Output;
import java.io.IOException;

/** How values of one Java type are written as a field. */
interface Shape {
  void write(Output out, int field, Object value) throws IOException;

  Object read(Decoder in) throws IOException;
}
