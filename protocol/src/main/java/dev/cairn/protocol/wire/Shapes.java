package dev.cairn.protocol.wire;

import io.protostuff.Tag;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives shapes from Java types, and refuses a type that could not be read back. */
final class Shapes {
  private static final int MAX_TAG = (1 << 28) - 1;

  private final Map<Class<?>, Nested> known = new HashMap<>();
  private final boolean strict;

  Shapes(boolean strict) {
    this.strict = strict;
  }

  Nested message(Class<?> type) {
    Nested seen = known.get(type);
    if (seen != null) {
      return seen;
    }
    return type.isInterface() && type.isSealed() ? union(type) : struct(type);
  }

  private Shape shape(Type type) {
    if (type instanceof Class<?> plain) {
      Shape scalar = Scalars.of(plain);
      return scalar != null ? scalar : message(plain);
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(List.class)) {
        return new Repeated(shape(arguments[0]), ArrayList::new);
      } else if (generic.getRawType().equals(Set.class)) {
        return new Repeated(shape(arguments[0]), LinkedHashSet::new);
      } else if (generic.getRawType().equals(Map.class)) {
        return new Pairs(shape(arguments[0]), shape(arguments[1]));
      }
    }
    throw unsupported(type);
  }

  private Union union(Class<?> type) {
    Union union = new Union();
    known.put(type, union);
    for (Class<?> permitted : type.getPermittedSubclasses()) {
      Variant variant = permitted.getAnnotation(Variant.class);
      if (variant == null) {
        throw new IllegalArgumentException(permitted.getName() + " needs a @Variant number");
      }
      union.add(permitted, variant.value(), message(permitted));
    }
    return union;
  }

  private Struct struct(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers()) || type.getName().startsWith("java.")) {
      throw unsupported(type);
    }
    try {
      List<Field> fields = fields(type);
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              type.isRecord()
                  ? fields.stream().map(Field::getType).toArray(Class<?>[]::new)
                  : new Class<?>[0]);
      constructor.setAccessible(true);
      Struct struct = new Struct(type, constructor);
      known.put(type, struct);
      Set<Integer> tags = new HashSet<>();
      struct.define(fields.stream().map(field -> member(field, tags)).toList());
      return struct;
    } catch (NoSuchMethodException | NoSuchFieldException e) {
      throw new IllegalArgumentException(
          type.getName() + " must be a record or have a constructor with no parameters", e);
    }
  }

  private Struct.Member member(Field field, Set<Integer> tagsInUse) {
    Tag tag = field.getAnnotation(Tag.class);
    if (tag == null || tag.value() < 1 || tag.value() > MAX_TAG || !tagsInUse.add(tag.value())) {
      throw new IllegalArgumentException(
          field.getDeclaringClass().getName()
              + "."
              + field.getName()
              + " needs a positive @Tag number of its own");
    }
    field.setAccessible(true);
    boolean mayBeNull = !strict || field.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return Struct.Member.of(field, tag.value(), shape(field.getGenericType()), mayBeNull);
  }

  private static List<Field> fields(Class<?> type) throws NoSuchFieldException {
    List<Field> fields = new ArrayList<>();
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        fields.add(type.getDeclaredField(component.getName()));
      }
      return fields;
    }
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          fields.add(field);
        }
      }
    }
    return fields;
  }

  private static IllegalArgumentException unsupported(Type type) {
    return new IllegalArgumentException(
        type.getTypeName() + " cannot be stored as a tagged object");
  }
}
