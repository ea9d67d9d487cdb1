package dev.cairn.store.verb;

import static java.util.stream.Collectors.toSet;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.Hash;
import dev.cairn.store.command.Cell;
import dev.cairn.store.command.Item;
import java.util.HashSet;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The commands on when a key or a field ends. */
final class Expiries {
  private static final Set<String> CONDITIONS = Set.of("NX", "XX", "GT", "LT");
  private static final long MAX_FIELD_MILLIS = (1L << 46) - 1;

  private Expiries() {}

  static void expireKey(Call call, byte[] key, byte[] time) {
    Set<String> conditions = new HashSet<>();
    while (call.in.hasMore()) {
      conditions.add(call.in.word());
      if (!CONDITIONS.containsAll(conditions)) {
        throw Mistake.of("Unsupported option " + call.in.previous());
      }
    }
    if (conditions.contains("NX") && conditions.size() > 1) {
      throw Mistake.of("NX and XX, GT or LT options at the same time are not compatible");
    } else if (conditions.containsAll(Set.of("GT", "LT"))) {
      throw Mistake.of("GT and LT options at the same time are not compatible");
    }
    long epochMillis =
        Clock.of(call.verb).epochMillis(Arguments.integer(time, Arguments.NOT_AN_INTEGER), call);
    call.out.flag(expire(call.cell(key), epochMillis, conditions) > 0);
  }

  static void expireFields(Call call, Hash hash) {
    long amount = call.in.integer();
    if (amount < 0) {
      throw Mistake.of("invalid expire time, must be >= 0");
    }
    long epochMillis = Clock.of(call.verb).epochMillis(amount, call);
    if (epochMillis > MAX_FIELD_MILLIS) {
      throw Clock.invalid(call);
    }
    Set<String> condition = CONDITIONS.stream().filter(call.in::take).limit(1).collect(toSet());
    forFields(
        call,
        hash,
        "Parameter `numFields` should be greater than 0",
        field -> expire(field, epochMillis, condition));
  }

  static void tellFields(Call call, Hash hash) {
    forFields(
        call,
        hash,
        "Number of fields must be a positive integer",
        field ->
            call.verb == Verb.HPERSIST
                ? persist(field)
                : Clock.of(call.verb).tell(field.live(), true, call));
  }

  /** Gives -2 if the cell is missing, -1 if it had no expiry, and else 1. */
  static long persist(Cell cell) {
    Item item = cell.live();
    if (item == null || item.expiresAtMillis() == 0) {
      return item == null ? -2 : -1;
    }
    cell.renew(null);
    return 1;
  }

  private static void forFields(
      Call call, Hash hash, String badCount, ToLongFunction<Cell> action) {
    if (!call.in.take("FIELDS")) {
      throw Mistake.of("Mandatory argument FIELDS is missing or not at the right position");
    }
    if (call.in.atLeast(1, badCount) != call.in.left()) {
      throw Mistake.of("The `numfields` parameter must match the number of arguments");
    }
    call.out.array(() ->
        call.in.rest().forEach(name -> call.out.number(action.applyAsLong(hash.field(name)))));
  }

  /** Gives -2 if the cell is missing, 0 if a condition fails, 2 if it is deleted, and else 1. */
  private static long expire(Cell cell, long epochMillis, Set<String> conditions) {
    Item item = cell.live();
    if (item == null) {
      return -2;
    }
    long current = item.expiresAtMillis();
    if (!conditions.stream()
        .allMatch(condition ->
            switch (condition) {
              case "NX" -> current == 0;
              case "XX" -> current != 0;
              case "GT" -> current != 0 && epochMillis > current;
              default -> current == 0 || epochMillis < current;
            })) {
      return 0;
    } else if (epochMillis <= cell.keys.timeMillis()) {
      cell.erase();
      return 2;
    }
    cell.renew(Clock.at(epochMillis));
    return 1;
  }
}
