package dev.cairn.client;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Unit;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The steps that add a unit to a link. Each is safe to repeat, and is skipped if it is found done.
 */
record Linking(LinkEnd source, Admin targetAdmin, Invoker targetInvoker) {
  void run() {
    NamespaceInfo info = source.info();
    ClusterMap own = source.invoker.cluster().currentMap();
    ClusterMap theirs = targetInvoker.cluster().currentMap();
    if (own.clusterId().equals(theirs.clusterId())) {
      throw refusal("that is this cluster; a link needs another");
    } else if (Math.min(own.level(), theirs.level()) < Level.COPYING) {
      throw refusal(Level.tooLow(Math.min(own.level(), theirs.level()), Level.COPYING));
    }
    Linkage link =
        requireNonNullElse(
            info.link(),
            Linkage.founded(new SecureRandom().nextLong(), Unit.of(own, info.id(), 0)));
    int number =
        link.numberOf(theirs.clusterId())
            .or(() ->
                IntStream.range(0, Linkage.MAX_UNITS)
                    .boxed()
                    .filter(free -> !link.members().contains(free))
                    .findFirst())
            .orElseThrow(() -> refusal("a link has at most " + Linkage.MAX_UNITS + " units"));

    Map<NamespaceSetting, Long> settings = new TreeMap<>(info.settings());
    settings.keySet().removeAll(Set.of(NamespaceSetting.READ_ONLY, NamespaceSetting.TIED_TO));
    targetAdmin.createNamespace(info.name(), new NamespaceOptions(info.cache(), settings));
    NamespaceAdmin target = targetAdmin.namespace(info.name());
    Linkage joined = target.info().link();
    if (target.info().cache() != info.cache()) {
      throw refusal("namespace '" + info.name() + "' has another engine there");
    } else if (joined != null && joined.id() != link.id()) {
      throw refusal("namespace '" + info.name() + "' is in another link there; unlink it first");
    } else if (joined == null
        && link.homes().values().stream().anyMatch(home -> home.unit() == number)) {
      throw refusal(
          "that unit is the home of some slots, but has left the link; take them over with a forced switch first");
    } else if (joined == null && !info.cache()) {
      fenceIfEmpty(target);
    }

    long revision =
        1
            + Optional.ofNullable(link.merge(joined).units().get(number))
                .map(Unit::revision)
                .orElse(0L);
    Linkage enlisted =
        link.merge(joined).with(number, Unit.of(theirs, target.info().id(), revision));
    source.alter(
        info.link() == null
            ? new Namespaces.Join(info.id(), info.generation(), enlisted)
            : new Namespaces.Merge(info.id(), enlisted));
    requireIn(source.info(), link);
    target.alter(
        joined == null
            ? new Namespaces.Join(
                target.info().id(), target.info().generation(), source.link().seenBy(number))
            : new Namespaces.Merge(target.info().id(), source.link()));
    requireIn(targetAdmin.namespace(info.name()).info(), link);
  }

  /** Joining clears the namespace, so no write may come between the look and that. */
  private void fenceIfEmpty(NamespaceAdmin target) {

    if (target.isEmpty()) {
      target.set(NamespaceOptions.none().readOnly(true));
      if (target.isEmpty()) {
        return;
      }
      target.set(
          NamespaceOptions.none().readOnly(target.info().get(NamespaceSetting.READ_ONLY) != 0));
    }
    throw refusal(
        "namespace '"
            + target.info().name()
            + "' already has keys there; clear it, if they are not needed");
  }

  private static void requireIn(NamespaceInfo info, Linkage link) {
    if (info.link() == null || info.link().id() != link.id()) {
      throw refusal(
          "the namespace was changed meanwhile, or its cluster has reached the limit of "
              + Linkage.MAX_NAMESPACES
              + " linked ones");
    }
  }

  static CairnException refusal(String reason) {
    return new CairnException(CairnException.Reason.REFUSED, reason);
  }
}
