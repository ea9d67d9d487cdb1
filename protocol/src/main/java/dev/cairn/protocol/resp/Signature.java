package dev.cairn.protocol.resp;

import java.util.Locale;

/** What is known of a command before it runs. */
public interface Signature {
  /** In upper case. */
  String name();

  Verb.Group group();

  /** The number of its words, the name among them, or if negative the least number. */
  int arity();

  default boolean takes(int arguments) {
    return arity() < 0 ? arguments + 1 >= -arity() : arguments + 1 == arity();
  }

  /** Its name as Redis's messages give it. */
  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
