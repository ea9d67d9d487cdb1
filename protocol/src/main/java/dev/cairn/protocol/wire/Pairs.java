package dev.cairn.protocol.wire;

import static java.util.Objects.requireNonNull;

import io.protostuff.Output;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A map: a message in which field 1, a key, and field 2, its value, alternate. */
final class Pairs extends Nested {
  private final Shape key;
  private final Shape value;

  Pairs(Shape key, Shape value) {
    this.key = key;
    this.value = value;
  }

  @Override
  public void writeTo(Output out, Object map) throws IOException {
    for (Map.Entry<?, ?> pair : ((Map<?, ?>) map).entrySet()) {
      key.write(out, 1, requireNonNull(pair.getKey(), "a map holds a null key"));
      value.write(out, 2, requireNonNull(pair.getValue(), "a map holds a null value"));
    }
  }

  @Override
  Object readFields(Decoder in) throws IOException {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int field = in.nextField(); field != 0; field = in.nextField()) {
      in.countElement();
      Object next = key.read(in);
      if (field != 1 || in.nextField() != 2) {
        throw new MalformedException("a map was written as another type");
      }
      map.put(next, value.read(in));
    }
    return map;
  }
}
