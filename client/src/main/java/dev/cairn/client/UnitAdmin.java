package dev.cairn.client;

import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.data.View;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.unit.Home;
import dev.cairn.protocol.unit.Linkage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Operations on one namespace's link to other units. They block, are safe to repeat, and fail with
 * {@link CairnException}, whose reason is {@code NOT_FOUND} if the namespace is not linked.
 */
public final class UnitAdmin {
  /**
   * Writes pause until the new home has drained the old one, so a switch begins only when that is
   * quick.
   */
  private static final Duration MAX_LAG = Duration.ofMillis(500);

  private static final long POLL_MILLIS = 20;

  private final Invoker invoker;
  private final NamespaceInfo info;

  UnitAdmin(Invoker invoker, NamespaceInfo info) {
    this.invoker = invoker;
    this.info = info;
  }

  /**
   * Adds a unit, which goes on to copy the namespace and to follow its changes. It creates the
   * namespace if need be, and refuses one that has keys.
   *
   * @param addresses of nodes of that unit, separated by commas
   */
  public void link(String addresses) {
    try (Sites target =
        new Sites(
            List.of(Address.parseList(addresses)),
            invoker.cluster().dialer().to(""),
            Copies::none)) {
      new Linking(own(), target.own().admin(), target.own().invoker()).run();
    }
    try (Survey survey = new Survey(own())) {
      survey.tell(survey.link(), true);
    }
  }

  /** {@return the homes and the lag of every unit that answers} */
  public LinkStatus status() {
    try (Survey survey = new Survey(own())) {
      return survey.status();
    }
  }

  /**
   * Makes this unit the home of some slots, with nothing lost. Each present home stops taking their
   * writes, and this unit starts once it has them all. From the first of those steps on, the units
   * finish by themselves.
   *
   * @param slots the slots
   * @throws CairnException as {@code REFUSED} if this unit does not come within half a second of
   *     their homes
   */
  public void bringHome(SlotRange slots) {
    requireDurable();
    try (Survey survey = new Survey(own())) {
      int self = survey.link().self();
      for (var run : survey.link().homeRuns().in(slots)) {
        if (run.value().unit() != self) {
          handOver(survey, run.slots(), run.value());
        }
      }
      survey.tell(survey.link(), true);
      awaitOpen(survey, slots);
    }
  }

  /**
   * Makes this unit the home of some slots at once, with what it has of them. Writes that it lacks
   * are stranded in the unit that took them.
   *
   * @param slots the slots
   */
  public void takeOver(SlotRange slots) {
    requireDurable();
    try (Survey survey = new Survey(own())) {
      survey.tell(survey.link(), true);
      Linkage link = survey.link();
      for (SlotRange closed :
          survey.end(link.self()).standing(link.id(), 0).open().where(slots, open -> !open)) {
        link = link.takeOver(closed);
      }
      survey.tell(link, true);
      awaitOpen(survey, slots);
    }
  }

  /**
   * Takes a unit out of the link, even one that is down. It keeps the keys that it has, and then
   * takes writes for them all. If only one unit is left, so does that.
   *
   * @param clusterId that of this unit or another
   * @return the addresses of the units that could not be told
   * @throws CairnException as {@code REFUSED} if two or more units would be left with no home for
   *     some slots
   */
  public List<String> unlink(String clusterId) {
    try (Survey survey = new Survey(own())) {
      Linkage link = survey.link();
      int leaving =
          link.numberOf(clusterId)
              .orElseThrow(() ->
                  new CairnException(
                      CairnException.Reason.NOT_FOUND,
                      "cluster " + clusterId + " is not in the link"));
      if (!info.cache() && link.members().size() > 2 && !link.homeSlots(leaving).isEmpty()) {
        throw Linking.refusal(
            "the unit is the home of slots "
                + link.homeSlots(leaving)
                + "; switch them to another first");
      }
      if (link.members().size() > 2
          && survey.status().units().stream().anyMatch(unit -> !unit.opening().isEmpty())) {
        throw Linking.refusal("a switch is still under way; let it end, or force it");
      }
      return survey.tell(link.with(leaving, link.unit(leaving).leaving()), false);
    }
  }

  /**
   * {@return a digest of all that each unit stores, by cluster id} They are equal once writes have
   * stopped and arrived.
   */
  public Map<String, Digests.Digest> digests() {
    requireDurable();
    try (Survey survey = new Survey(own())) {
      Linkage link = survey.link();
      Map<String, Digests.Digest> digests = new LinkedHashMap<>();
      link.members()
          .forEach(
              unit -> digests.put(link.unit(unit).clusterId(), survey.end(unit).digest(link.id())));
      return digests;
    }
  }

  /**
   * {@return what this unit has set aside, apart for each of a slot's last eight forced switches}
   * It is complete once the {@link #status} is settled.
   */
  public List<Stranded> stranded() {
    own().link();
    return IntStream.range(0, Linkage.SHELVES)
        .mapToObj(shelf ->
            new Stranded(
                view(new View(View.Kind.STRANDED, shelf)),
                view(new View(View.Kind.STRANDED_DELETES, shelf))))
        .toList();
  }

  /** Deletes all that is stranded here. */
  public void discardStranded() {
    Linkage link = own().link();
    own().alter(new Namespaces.DiscardStranded(info.id(), link.id(), link.stranded()));
  }

  private void handOver(Survey survey, SlotRange slots, Home home) {
    Linkage link = survey.link();
    LinkEnd old = survey.end(home.unit());
    LinkEnd own = survey.end(link.self());
    old.alter(new Namespaces.Merge(old.namespace, link));
    own.alter(new Namespaces.Merge(own.namespace, link));
    if (!becomes(
        () ->
            old.standing(link.id(), 0).open().where(slots, open -> !open).isEmpty()
                && survey
                    .flow(home.unit(), link.self(), own.standing(link.id(), 0), slots)
                    .filter(flow -> flow.slots() == slots.size() && flow.uncopiedSlots() == 0)
                    .flatMap(LinkStatus.Flow::lag)
                    .filter(lag -> lag.age().compareTo(MAX_LAG) < 0)
                    .isPresent())) {
      throw Linking.refusal(
          "the unit is still copying slots "
              + slots
              + ", or is over half a second behind, and writes would pause for too long");
    }
    Linkage fenced =
        old.log(
            new Namespaces.HandOver(old.namespace, link.id(), slots, home.epoch(), link.self()));
    own.log(new Namespaces.Merge(own.namespace, link.merge(fenced)));
    survey.tell(link.merge(fenced), true);
  }

  private void awaitOpen(Survey survey, SlotRange slots) {
    Linkage link = survey.link();
    if (!link.homeRuns().where(slots, home -> home.unit() != link.self()).isEmpty()) {
      throw Linking.refusal("another switch of those slots came between");
    } else if (!becomes(
        () ->
            survey
                .end(link.self())
                .standing(link.id(), 0)
                .open()
                .where(slots, open -> !open)
                .isEmpty())) {
      throw new CairnException(
          CairnException.Reason.OUTCOME_UNKNOWN,
          "the old home takes no more writes, and the new one still waits for its last ones");
    }
  }

  private boolean becomes(BooleanSupplier condition) {
    for (long deadlineNanos = invoker.deadlineNanos(); !condition.getAsBoolean(); ) {
      if (System.nanoTime() - deadlineNanos >= 0 || !Cluster.pause(POLL_MILLIS)) {
        return false;
      }
    }
    return true;
  }

  private Namespace<byte[], byte[]> view(View view) {
    return new Namespace<>(
        invoker.open(info.id(), view), new Verbs<>(Codec.bytes(), Codec.bytes(), null), false);
  }

  private void requireDurable() {
    if (info.cache()) {
      throw new CairnException(
          CairnException.Reason.INVALID,
          "an mdb namespace is not copied, and has no home: each unit writes its own");
    }
  }

  private LinkEnd own() {
    return new LinkEnd(invoker, info.id(), () -> {});
  }
}
