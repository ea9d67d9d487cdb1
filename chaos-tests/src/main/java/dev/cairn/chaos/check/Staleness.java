package dev.cairn.chaos.check;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.Operation;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A {@code glimpse} is a read whose value is a bound in milliseconds. It may return what was true
 * so long before it was called, and so is judged as a read that was called then.
 */
final class Staleness {
  private Staleness() {}

  static List<Operation> asReads(List<Operation> key) {
    NavigableMap<Long, Long> endsByTime = new TreeMap<>();
    key.stream()
        .filter(Operation::isOk)
        .forEach(each -> endsByTime.merge(each.endMicros(), each.end(), Math::max));
    return key.stream()
        .map(each -> each.f().equals("glimpse") ? backdated(each, endsByTime) : each)
        .toList();
  }

  private static Operation backdated(Operation glimpse, NavigableMap<Long, Long> endsByTime) {
    Event call = glimpse.call();
    long micros = call.micros() - MILLISECONDS.toMicros(Long.parseLong(glimpse.argument()));
    Map.Entry<Long, Long> lastBefore = endsByTime.lowerEntry(micros);
    return new Operation(
        new Event(call.process(), call.type(), "read", call.key(), null, null, micros),
        glimpse.answer(),
        lastBefore == null ? -1 : lastBefore.getValue(),
        glimpse.end());
  }
}
