package dev.cairn.consensus.raft;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches into JRaft where it has no setting or call. The names are those of version 1.4.1. */
final class Privates {
  private interface Reflection<T extends @Nullable Object> {
    T run() throws ReflectiveOperationException;
  }

  private Privates() {}

  static Object get(Object owner, String field) {
    return reflect(() -> field(owner, field).get(owner));
  }

  static void set(Object owner, String field, Object value) {
    reflect(() -> {
      field(owner, field).set(owner, value);
      return true;
    });
  }

  /** An instance of a class that is nested in the owner's. */
  static Object make(Object owner, String nested, Object... arguments) {
    Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    return reflect(() ->
        opened(
                Class.forName(owner.getClass().getName() + "$" + nested)
                    .getDeclaredConstructor(types))
            .newInstance(arguments));
  }

  static Runnable method(Object owner, String name) {
    var method = reflect(() -> opened(owner.getClass().getDeclaredMethod(name)));
    return () -> reflect(() -> method.invoke(owner));
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    return opened(owner.getClass().getDeclaredField(name));
  }

  private static <T extends AccessibleObject> T opened(T member) {
    member.setAccessible(true);
    return member;
  }

  private static <T extends @Nullable Object> T reflect(Reflection<T> reflection) {
    try {
      return reflection.run();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("JRaft is not as Cairn expects", e);
    }
  }
}
