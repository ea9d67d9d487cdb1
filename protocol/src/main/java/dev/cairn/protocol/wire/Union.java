package dev.cairn.protocol.wire;

import static java.util.Objects.requireNonNull;

import io.protostuff.Output;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** A sealed interface: the {@link Variant} number in field 1, then that record's own fields. */
final class Union extends Nested {
  private static final int VARIANT_FIELD = 1;

  private record Case(int number, Nested shape) {}

  private final Map<Class<?>, Case> byType = new HashMap<>();
  private final Map<Long, Nested> byNumber = new HashMap<>();

  void add(Class<?> type, int number, Nested shape) {
    if (byNumber.put((long) number, shape) != null) {
      throw new IllegalArgumentException(type.getName() + " repeats @Variant(" + number + ")");
    }
    byType.put(type, new Case(number, shape));
  }

  @Override
  public void writeTo(Output out, Object value) throws IOException {
    Case variant = requireNonNull(byType.get(value.getClass()));
    out.writeInt32(VARIANT_FIELD, variant.number, false);
    variant.shape.writeTo(out, value);
  }

  @Override
  Object readFields(Decoder in) throws IOException {
    Nested shape = in.nextField() == VARIANT_FIELD ? byNumber.get(in.varint()) : null;
    if (shape == null) {
      throw new MalformedException("unknown variant");
    }
    return shape.readFields(in);
  }
}
