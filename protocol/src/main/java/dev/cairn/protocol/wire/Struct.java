package dev.cairn.protocol.wire;

import io.protostuff.Output;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record, or a class with a constructor that takes nothing: one tagged field per member. */
final class Struct extends Nested {
  /**
   * One field.
   *
   * @param absent what stands for the field when it is not stored
   */
  record Member(Field field, int tag, Shape shape, @Nullable Object absent, boolean required) {
    static Member of(Field field, int tag, Shape shape, boolean mayBeNull) {
      Class<?> type = field.getType();
      Object zero = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
      return new Member(field, tag, shape, zero, zero == null && !mayBeNull);
    }

    void write(Output out, @Nullable Object content) throws IOException {
      if (content != null && (absent == null || !absent.equals(content))) {
        shape.write(out, tag, content);
      }
    }
  }

  private final Class<?> type;
  private final Constructor<?> constructor;
  private Member[] members = {};

  /** Made when first needed. Every thread makes an equal one, so a race does no harm. */
  private @Nullable MethodHandle writer;

  Struct(Class<?> type, Constructor<?> constructor) {
    this.type = type;
    this.constructor = constructor;
  }

  /** Set after construction, because a member's shape may lead back to this one. */
  void define(List<Member> members) {
    this.members = members.toArray(Member[]::new);
  }

  @Override
  public void writeTo(Output out, Object value) throws IOException {
    if (value.getClass() != type) {
      throw new IllegalArgumentException(
          "storing a "
              + value.getClass().getName()
              + " as a "
              + type.getName()
              + " would lose fields");
    }
    MethodHandle handle = writer;
    try {
      if (handle == null) {
        writer = handle = composeWriter();
      }
      handle.invokeExact(out, value);
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * The JVM compiles this as it would code written for the type, and not as a loop of reflection.
   */
  private MethodHandle composeWriter() throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodType signature = MethodType.methodType(void.class, Output.class, Object.class);
    MethodHandle write = lookup.findVirtual(Member.class, "write", signature);
    MethodHandle all = MethodHandles.empty(signature);
    for (Member member : List.of(members).reversed()) {
      MethodHandle get =
          lookup.unreflectGetter(member.field).asType(MethodType.genericMethodType(1));
      all =
          MethodHandles.foldArguments(
              all, MethodHandles.filterArguments(write.bindTo(member), 1, get));
    }
    return all;
  }

  @Override
  Object readFields(Decoder in) throws IOException {
    @Nullable Object[] values = new Object[members.length];
    for (int tag = in.nextField(); tag != 0; tag = in.nextField()) {
      int index = indexOf(tag);
      if (index < 0) {
        in.skip();
      } else {
        values[index] = members[index].shape.read(in);
      }
    }
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null) {
        if (members[i].required) {
          throw new MalformedException(members[i].field.getName() + " is missing");
        }
        values[i] = members[i].absent;
      }
    }
    return construct(values);
  }

  private int indexOf(int tag) {
    for (int i = 0; i < members.length; i++) {
      if (members[i].tag == tag) {
        return i;
      }
    }
    return -1;
  }

  private Object construct(@Nullable Object[] values) {
    try {
      if (constructor.getParameterCount() == values.length) {
        return constructor.newInstance(values);
      }
      Object instance = constructor.newInstance();
      for (int i = 0; i < values.length; i++) {
        members[i].field.set(instance, values[i]);
      }
      return instance;
    } catch (ReflectiveOperationException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new MalformedException(Objects.toString(cause.getMessage(), cause.toString()), cause);
    }
  }
}
