package dev.cairn.chaos.history;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;

/** Operations, in the order called. */
public record History(List<Operation> operations) {
  private static final ObjectReader EVENTS =
      new ObjectMapper()
          .readerFor(Event.class)
          .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

  /**
   * Reads JSON Lines.
   *
   * @throws IllegalArgumentException naming the line that is not part of a history
   */
  public static History read(Path file) throws IOException {
    Pairing pairing = new Pairing();
    try (InputStream in = Files.newInputStream(file);
        MappingIterator<Event> events = EVENTS.readValues(in)) {
      while (events.hasNextValue()) {
        Event event = events.nextValue();
        if (event == null || !pairing.add(event)) {
          throw new IllegalArgumentException(
              "line "
                  + events.currentLocation().getLineNr()
                  + ": the process has another operation open, or none");
        }
      }
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          "line " + e.getLocation().getLineNr() + ": " + e.getOriginalMessage(), e);
    }
    return new History(pairing.operations);
  }

  public static History of(List<Event> events) {
    Pairing pairing = new Pairing();
    for (Event event : events) {
      if (!pairing.add(event)) {
        throw new IllegalArgumentException(event + " is out of turn");
      }
    }
    return new History(pairing.operations);
  }

  public Collection<List<Operation>> byKey() {
    return operations.stream()
        .collect(groupingBy(Operation::key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static final class Pairing {
    final List<Operation> operations = new ArrayList<>();
    private final Map<Long, Integer> open = new HashMap<>();
    private long position;

    /** Says whether the event fits what its process did before. */
    boolean add(Event event) {
      position++;
      if (event.type() == Event.Type.INVOKE) {
        operations.add(new Operation(event, null, position, Operation.NEVER));
        return open.put(event.process(), operations.size() - 1) == null;
      }
      Integer index = open.remove(event.process());
      if (index == null) {
        return false;
      }
      Operation called = operations.get(index);
      operations.set(index, new Operation(called.call(), event, called.start(), position));
      return called.f().equals(event.f()) && called.key().equals(event.key());
    }
  }
}
