package dev.cairn.cli.unit;

import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Admin;
import dev.cairn.client.LinkStatus;
import dev.cairn.protocol.key.SlotRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The status of links, for people and for programs. */
public final class LinkText {
  private LinkText() {}

  /** That of each linked namespace, by name. */
  public static Map<String, LinkStatus> ofAll(Admin admin) {
    Map<String, LinkStatus> links = new LinkedHashMap<>();
    admin.allNamespaces().stream()
        .filter(namespace -> namespace.info().link() != null)
        .forEach(namespace -> links.put(namespace.info().name(), namespace.units().status()));
    return links;
  }

  static void print(Map<String, LinkStatus> links, Terminal terminal) {
    Table units = new Table("NAMESPACE", "UNIT", "HOME OF", "STATE", "ADDRESSES");
    Table flows = new Table("NAMESPACE", "FROM", "TO", "SLOTS", "TO COPY", "LAG", "BYTES");
    links.forEach((name, link) -> {
      link.units()
          .forEach(unit ->
              units.add(
                  name, unit.clusterId(), Text.list(unit.home()), state(unit), unit.addresses()));
      link.flows()
          .forEach(flow ->
              flows.add(
                  name,
                  flow.from(),
                  flow.to(),
                  flow.slots(),
                  flow.uncopiedSlots(),
                  flow.lag()
                      .map(lag -> String.format(Locale.ROOT, "%.3f s", seconds(lag)))
                      .orElse("?"),
                  flow.lag().map(lag -> Text.size(lag.bytes())).orElse("?")));
    });
    units.print(terminal);
    terminal.println("");
    flows.print(terminal);
    terminal.flush();
    links.values().stream()
        .flatMap(link -> link.units().stream())
        .flatMap(unit ->
            unit.problem().map(problem -> "Unit " + unit.clusterId() + ": " + problem).stream())
        .distinct()
        .forEach(terminal::note);
  }

  public static Json json(Map<String, LinkStatus> links) {
    return new Json()
        .with(
            "links",
            links.entrySet().stream()
                .map(link ->
                    new Json()
                        .with("namespace", link.getKey())
                        .with(
                            "units", link.getValue().units().stream().map(LinkText::json).toList())
                        .with(
                            "flows", link.getValue().flows().stream().map(LinkText::json).toList()))
                .toList());
  }

  /** What the first unit may lose by taking some slots over. */
  static List<String> risks(LinkStatus link, SlotRange slots) {
    LinkStatus.Member own = link.units().get(0);
    List<String> risks = new ArrayList<>();
    for (LinkStatus.Flow flow : link.flows()) {
      LinkStatus.Member source =
          link.units().stream()
              .filter(unit -> unit.clusterId().equals(flow.from()))
              .findAny()
              .orElseThrow();
      if (flow.to().equals(own.clusterId())
          && Stream.concat(source.home().stream(), own.opening().stream())
              .anyMatch(slots::overlaps)) {
        risks.add(
            "Writes that the unit at %s has acknowledged%s may be missing here, locks among them."
                .formatted(
                    source.addresses(),
                    flow.completeUntil().map(time -> " since " + time).orElse("")));
        if (flow.uncopiedSlots() > 0) {
          risks.add(
              "%s still to be copied, and may be much older or EMPTY."
                  .formatted(Text.count(flow.uncopiedSlots(), "slot")));
        }
        risks.add(
            source.problem().isEmpty()
                ? "That unit answers, so a switch without --force would lose nothing."
                : "When it is back, 'cairn unit stranded' lists them there.");
      }
    }
    return risks;
  }

  private static Json json(LinkStatus.Member unit) {
    return new Json()
        .with("clusterId", unit.clusterId())
        .with("addresses", unit.addresses())
        .with("state", state(unit))
        .with(
            "home",
            unit.home().stream().map(slots -> List.of(slots.first(), slots.last())).toList());
  }

  private static Json json(LinkStatus.Flow flow) {
    return new Json()
        .with("from", flow.from())
        .with("to", flow.to())
        .with("slots", flow.slots())
        .with("uncopiedSlots", flow.uncopiedSlots())
        .with("lagSeconds", flow.lag().map(LinkText::seconds).orElse(null))
        .with("lagBytes", flow.lag().map(LinkStatus.Lag::bytes).orElse(null))
        .with("completeUntil", flow.completeUntil().map(Instant::toString).orElse(null));
  }

  private static String state(LinkStatus.Member unit) {
    return unit.problem().isPresent() ? "down" : unit.opening().isEmpty() ? "up" : "switching";
  }

  private static double seconds(LinkStatus.Lag lag) {
    return (double) lag.age().toMillis() / 1e3;
  }
}
