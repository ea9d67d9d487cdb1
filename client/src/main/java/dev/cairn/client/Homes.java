package dev.cairn.client;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.data.View;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.protocol.unit.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the slots of one namespace are at home, by the latest that any of a client's units has
 * said. Owned by the I/O thread.
 */
final class Homes {
  private final Map<String, Conduit> ways = new HashMap<>();
  private final Sites sites;
  private final Site anchor;
  private final int namespace;
  final Conduit direct;
  private List<Routes> heard = List.of();
  private @Nullable Linkage link;
  private @Nullable Runs<Optional<Conduit>> byHome;

  /** The homes of a namespace as the {@code anchor} knows it, where {@code direct} leads. */
  Homes(Sites sites, Site anchor, Conduit direct) {
    this.sites = sites;
    this.anchor = anchor;
    this.namespace = direct.lanes().namespace;
    this.direct = direct;
  }

  Homes afresh() {
    return new Homes(sites, anchor, anchor.invoker().open(namespace));
  }

  /**
   * The way to a slot's home. If the client has none, that is the unit which will say so; or null
   * if it may yet get one.
   */
  @Nullable Conduit wayTo(int slot) {
    return byHome == null
        ? direct
        : byHome.at(slot).orElse(sites.areAllConnected() ? direct : null);
  }

  /** Whether a refusal of a slot is one that the client can do nothing about. */
  boolean isOutOfReach(int slot) {
    return byHome != null && byHome.at(slot).isEmpty() && sites.areAllConnected();
  }

  boolean wasForced(int slot) {
    return link != null && !link.homeRuns().at(slot).isHandedOver();
  }

  /** From any thread. */
  Conduit toOwnUnit(@Nullable View view) {
    Site own = sites.own();
    NamespaceInfo info = anchor.cluster().routes().map().tenants().byId().get(namespace);
    return own.invoker()
        .open(
            own.equals(anchor) || info == null ? namespace : own.admin().find(info.name()).id(),
            view);
  }

  void askForNews() {
    sites.connected().forEach(site -> site.cluster().hurry());
  }

  /** Takes in the units' latest maps, and says whether there were any. */
  @SuppressWarnings("ReferenceEquality") // New routes are a new object.
  boolean follow() {
    List<Site> connected = sites.connected();
    if (connected.size() == heard.size()
        && IntStream.range(0, heard.size())
            .allMatch(i -> connected.get(i).cluster().routes() == heard.get(i))) {
      return false;
    }
    heard = connected.stream().map(site -> site.cluster().routes()).toList();
    NamespaceInfo own = anchor.cluster().routes().map().tenants().byId().get(namespace);
    Linkage known = own == null || own.cache() ? null : own.link();
    if (own == null || known == null) {
      byHome = null;
      return true;
    }
    Linkage merged = known.merge(link);
    for (Routes routes : heard) {
      merged =
          merged.merge(routes.map().namespace(own.name()).map(NamespaceInfo::link).orElse(null));
    }
    Linkage latest = merged;
    link = latest;
    byHome = latest.homeRuns().map(home -> wayTo(latest.unit(home.unit()), connected));
    return true;
  }

  private Optional<Conduit> wayTo(Unit unit, List<Site> connected) {
    return connected.stream()
        .filter(site -> site.clusterId().equals(unit.clusterId()))
        .findFirst()
        .map(site ->
            site.equals(anchor)
                ? direct
                : ways.computeIfAbsent(
                    unit.clusterId() + "/" + unit.namespace(),
                    _ -> site.invoker().open(unit.namespace())));
  }
}
