package dev.cairn.chaos.check;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Histories written as lines of "process type f value", all on one key, 100 ms apart. */
final class Script {
  private Script() {}

  static History of(String lines) {
    List<Event> events = new ArrayList<>();
    for (String line : lines.split(";", -1)) {
      String[] words = line.strip().split(" ", -1);
      Object value =
          words.length < 4
              ? null
              : words[3].startsWith("[")
                  ? Stream.of(words[3].split("\\W")).filter(word -> !word.isEmpty()).toList()
                  : words[3];
      events.add(
          new Event(
              Long.parseLong(words[0]),
              Event.Type.valueOf(words[1].toUpperCase(Locale.ROOT)),
              words[2],
              "k",
              value,
              null,
              100_000L * events.size()));
    }
    return History.of(events);
  }
}
