package dev.cairn.protocol.wire;

import static java.util.Objects.requireNonNull;

import io.protostuff.Output;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Supplier;

/** A list or a set: a message whose field 1 repeats, so that empty and absent stay distinct. */
final class Repeated extends Nested {
  private final Shape element;
  private final Supplier<Collection<Object>> empty;

  Repeated(Shape element, Supplier<Collection<Object>> empty) {
    this.element = element;
    this.empty = empty;
  }

  @Override
  public void writeTo(Output out, Object value) throws IOException {
    for (Object each : (Collection<?>) value) {
      element.write(out, 1, requireNonNull(each, "a collection holds null"));
    }
  }

  @Override
  Object readFields(Decoder in) throws IOException {
    Collection<Object> elements = empty.get();
    for (int field = in.nextField(); field != 0; field = in.nextField()) {
      if (field != 1) {
        throw new MalformedException("a collection was written as another type");
      }
      in.countElement();
      elements.add(element.read(in));
    }
    return elements;
  }
}
