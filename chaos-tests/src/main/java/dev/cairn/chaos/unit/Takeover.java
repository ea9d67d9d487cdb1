package dev.cairn.chaos.unit;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.network.Rule;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.client.Stranded;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;

/** A forced switch under writes, after which every acknowledged one must be present or stranded. */
public final class Takeover {
  private static final int KEYS = 200;

  private final TwoUnits units;
  private final int old;
  private final String prefix;

  /** What the old home last acknowledged of each key, which is empty for a delete. */
  private final Map<String, Optional<String>> acknowledged = new HashMap<>();

  private final RandomGenerator random;
  private long lastValue;

  private Takeover(TwoUnits units, int old, RandomGenerator random) {
    this.units = units;
    this.old = old;
    this.random = random;
    this.prefix = "takeover-" + random.nextInt() + "-";
  }

  /**
   * Takes every slot from the unit {@code old}, which is cut off, and {@code dies} or goes on
   * serving.
   */
  public static List<Finding> perform(
      TwoUnits units, int old, boolean dies, RandomGenerator random) {
    return new Takeover(units, old, random).run(dies);
  }

  private List<Finding> run(boolean dies) {
    units.admin(old).bringHome(SlotRange.ALL);
    write(KEYS);
    units.awaitEqual();
    Set<String> shipped = new HashSet<>(acknowledged.keySet());
    shipped.removeAll(write(KEYS / 4));
    units.imposeOnLink(Rule::reset);
    shipped.removeAll(write(KEYS / 2));
    units.bed(old).client().admin().placement().splitAt(random.nextInt(Slots.COUNT));
    shipped.removeAll(write(KEYS / 4));
    units.data(old).list(prefix + "list").addAll(List.of("a", "b"));
    if (dies) {
      units.bed(old).kill(units.bed(old).nodes());
    } else {
      // Or the operator's own client would tell it.
      units.bed(old).relay().impose(Rule.reset(frame -> frame.calls(Namespaces.ALTER)));
    }
    units.admin(1 - old).takeOver(SlotRange.ALL);
    if (!dies) {
      shipped.removeAll(write(KEYS / 4));
    }
    units.data(1 - old).put(prefix + "after", "new");
    units.heal();
    units.awaitEqual();
    return check(shipped);
  }

  private Set<String> write(int count) {
    Set<String> written = new HashSet<>();
    for (int i = 0; i < count; i++) {
      String key = prefix + random.nextInt(KEYS);
      Optional<String> value = Optional.of("" + ++lastValue).filter(_ -> random.nextInt(4) > 0);
      value.ifPresentOrElse(
          text -> units.data(old).put(key, text), () -> units.data(old).delete(key));
      acknowledged.put(key, value);
      written.add(key);
    }
    return written;
  }

  private List<Finding> check(Set<String> shipped) {
    List<Stranded> stranded = units.admin(old).stranded();
    Namespace<String, String> home = units.data(1 - old);
    List<Finding> findings = new ArrayList<>();
    acknowledged.forEach((key, value) -> {
      Optional<String> listed =
          stranded.stream()
              .flatMap(shelf -> shelf.keys().get(Text.bytes(key)).stream())
              .map(entry -> Text.of(entry.value()))
              .findAny();
      boolean listedAsDeleted =
          stranded.stream().anyMatch(shelf -> shelf.deletes().get(Text.bytes(key)).isPresent());
      if (!home.get(key).map(Entry::value).equals(value)
          && !(value.isPresent() ? listed.equals(value) : listedAsDeleted)) {
        findings.add(
            Finding.invalid(
                "key "
                    + key
                    + ": "
                    + value.orElse("its delete")
                    + " was acknowledged, and is neither present nor stranded"));
      } else if (shipped.contains(key) && (listed.isPresent() || listedAsDeleted)) {
        findings.add(Finding.invalid("key " + key + " is stranded, though it had been shipped"));
      }
    });
    if (stranded.stream()
            .noneMatch(
                shelf -> shelf.keys().list(Text.bytes(prefix + "list")).range(0, -1).size() == 2)
        || units.data(old).localCopy().get(prefix + "after").isEmpty()) {
      findings.add(
          Finding.invalid(
              "a list was not stranded whole, or the old home does not follow the new"));
    }
    return findings;
  }
}
