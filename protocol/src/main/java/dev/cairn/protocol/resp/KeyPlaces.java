package dev.cairn.protocol.resp;

import java.util.ArrayList;
import java.util.List;

/** Which of a command's arguments are keys. */
public enum KeyPlaces {
  NONE(0, 0, 0),
  FIRST(1, 1, 1),
  FIRST_TWO(1, 2, 1),
  ALL(1, -1, 1),
  ALL_BUT_FIRST(2, -1, 1),
  ALL_BUT_LAST(1, -2, 1),
  PAIRS(1, -1, 2),
  COUNTED(0, 0, 0),
  COUNTED_AFTER_TIMEOUT(0, 0, 0),
  COUNTED_AFTER_TARGET(1, 1, 1),
  FIRST_AND_STORE(1, 1, 1);

  /** The keys at fixed places, as COMMAND gives them: by word, and if negative from the end. */
  public final int first;

  public final int last;
  public final int step;

  KeyPlaces(int first, int last, int step) {
    this.first = first;
    this.last = last;
    this.step = step;
  }

  /** Whether further keys depend on other arguments. */
  public boolean move() {
    return compareTo(COUNTED) >= 0;
  }

  /** Of arguments that are as many as the command takes. A wrong count of keys gives none. */
  public List<byte[]> keys(List<byte[]> arguments) {
    if (this == FIRST) {
      return List.of(arguments.get(0));
    }
    List<byte[]> keys = new ArrayList<>();
    int end = last < 0 ? arguments.size() + 1 + last : last;
    for (int word = first; word > 0 && word <= end; word += step) {
      keys.add(arguments.get(word - 1));
    }
    if (this == FIRST_AND_STORE) {
      addStore(keys, arguments);
    } else if (move()) {
      int at = this == COUNTED ? 0 : 1;
      long count = Numerals.integer(arguments.get(at)).orElse(0);
      if (count > 0 && count < arguments.size() - at) {
        keys.addAll(arguments.subList(at + 1, at + 1 + (int) count));
      }
    }
    return keys;
  }

  private static void addStore(List<byte[]> keys, List<byte[]> arguments) {
    for (Arguments options = new Arguments(arguments.subList(1, arguments.size()));
        options.left() > 1; ) {
      if (options.word().equals("STORE")) {
        keys.add(options.next());
      }
    }
  }
}
