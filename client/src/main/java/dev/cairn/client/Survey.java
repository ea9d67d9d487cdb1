package dev.cairn.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Home;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Connections to the units of one link that answer, and the latest that any of them knows. For one
 * thread.
 */
final class Survey implements AutoCloseable {
  private final Map<Integer, LinkEnd> ends = new TreeMap<>();
  private final Map<Integer, String> problems = new TreeMap<>();
  private final boolean cache;
  private Linkage link;

  Survey(LinkEnd own) {
    this.cache = own.info().cache();
    this.link = own.link();
    ends.put(link.self(), own);
    for (int unit : link.others()) {
      try {
        ends.put(unit, own.visit(link.unit(unit)));
      } catch (CairnException e) {
        problems.put(unit, String.valueOf(e.getMessage()));
      }
    }
    refresh();
  }

  Linkage link() {
    return link;
  }

  void refresh() {
    link = link.merge(end(link.self()).link());
    link.others()
        .forEach(unit -> ask(unit, LinkEnd::link).ifPresent(theirs -> link = link.merge(theirs)));
  }

  /** Fails if the unit has not answered. */
  LinkEnd end(int unit) {
    if (problems.containsKey(unit) || !ends.containsKey(unit)) {
      throw new CairnException(
          CairnException.Reason.UNAVAILABLE,
          "the unit at "
              + link.unit(unit).where()
              + " gives no answer: "
              + problems.getOrDefault(unit, "it has only just joined"));
    }
    return requireNonNull(ends.get(unit));
  }

  /**
   * Tells every unit that answers, so that none has to wait for the gossip, and gives the addresses
   * of the rest.
   *
   * @param ownFirst false for news after which this unit no longer knows the others
   */
  List<String> tell(Linkage news, boolean ownFirst) {
    List<Integer> others = link.others();
    link = link.merge(news);
    Function<LinkEnd, Boolean> merge =
        end -> {
          end.alter(new Namespaces.Merge(end.namespace, link));
          return true;
        };
    if (ownFirst) {
      var _ = merge.apply(end(link.self()));
    }
    List<String> untold =
        others.stream()
            .filter(unit -> ask(unit, merge).isEmpty())
            .map(unit -> link.unit(unit).where())
            .toList();
    var _ = merge.apply(end(link.self()));
    return untold;
  }

  LinkStatus status() {
    List<LinkStatus.Flow> flows = new ArrayList<>();
    Map<Integer, List<SlotRange>> opening = new HashMap<>();
    for (int unit : link.members()) {
      for (int source : link.members()) {
        ask(unit, end -> end.standing(link.id(), source))
            .ifPresent(standing -> {
              if (source == unit) {
                opening.put(
                    unit,
                    cache
                        ? List.of()
                        : home(unit).stream()
                            .flatMap(slots -> standing.open().where(slots, open -> !open).stream())
                            .toList());
              } else {
                flow(source, unit, standing, SlotRange.ALL).ifPresent(flows::add);
              }
            });
      }
    }
    return new LinkStatus(
        Stream.concat(Stream.of(link.self()), link.others().stream())
            .map(unit ->
                new LinkStatus.Member(
                    link.unit(unit).clusterId(),
                    link.unit(unit).where(),
                    Optional.ofNullable(problems.get(unit)),
                    home(unit),
                    opening.getOrDefault(unit, List.of())))
            .toList(),
        flows);
  }

  /** What a unit has of another's writes to some slots, if it follows that in any of them. */
  Optional<LinkStatus.Flow> flow(
      int source, int unit, LinkEnd.Standing standing, SlotRange within) {
    Runs<Mark> marks = standing.marks();
    Runs<Optional<Long>> epochs = Runs.all(Optional.of(0L));
    if (!cache) {
      for (var run : link.homeRuns().in(within)) {
        epochs.combine(
            run.slots(),
            marks,
            (_, mark) ->
                Optional.of(run.value().followedBy(unit, mark))
                    .filter(followed -> followed.unit() == source)
                    .map(Home::epoch));
      }
      home(unit)
          .forEach(own ->
              epochs.combine(own, standing.open(), (epoch, open) -> epoch.filter(_ -> !open)));
    }
    int slots = 0;
    int copied = 0;
    long asOfMillis = Long.MAX_VALUE;
    List<Answer.Behind> behind = new ArrayList<>();
    for (var run : epochs.in(within).stream().filter(each -> each.value().isPresent()).toList()) {
      long epoch = run.value().orElseThrow();
      slots += run.slots().size();
      for (SlotRange level :
          marks.where(
              run.slots(), mark -> mark.follows(epoch) && mark.isWhole() && mark.cursor() >= 0)) {
        asOfMillis =
            marks.in(level).stream()
                .mapToLong(mark -> mark.value().asOfMillis())
                .reduce(asOfMillis, Math::min);
        Optional<List<Answer.Behind>> parts =
            ask(source, end -> end.beyond(link.id(), level, epoch, marks));
        parts.ifPresent(behind::addAll);
        copied +=
            parts
                .map(told -> told.stream().mapToInt(part -> part.slots().size()).sum())
                .orElse(level.size());
      }
    }
    // Runs of slots that share a journal count once.
    var lag =
        new LinkStatus.Lag(
            Duration.ofMillis(behind.stream().mapToLong(Answer.Behind::millis).max().orElse(0)),
            behind.stream()
                .collect(toMap(Answer.Behind::journalBytes, Answer.Behind::bytes, Math::max))
                .values()
                .stream()
                .mapToLong(bytes -> bytes)
                .sum());
    return slots == 0
        ? Optional.empty()
        : Optional.of(
            new LinkStatus.Flow(
                link.unit(source).clusterId(),
                link.unit(unit).clusterId(),
                slots,
                slots - copied,
                Optional.of(lag).filter(_ -> !problems.containsKey(source)),
                Entry.expiry(asOfMillis == Long.MAX_VALUE ? 0 : asOfMillis)));
  }

  @Override
  public void close() {
    ends.values().forEach(LinkEnd::close);
  }

  private List<SlotRange> home(int unit) {
    return cache ? List.of() : link.homeSlots(unit);
  }

  /** A unit that fails once is asked no more. */
  private <T> Optional<T> ask(int unit, Function<LinkEnd, T> call) {
    try {
      return Optional.of(call.apply(end(unit)));
    } catch (CairnException e) {
      problems.putIfAbsent(unit, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }
}
