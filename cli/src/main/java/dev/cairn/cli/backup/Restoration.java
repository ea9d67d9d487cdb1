package dev.cairn.cli.backup;

import static java.util.Objects.requireNonNull;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Admin;
import dev.cairn.client.CairnException;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Restore;
import dev.cairn.protocol.access.Right;
import dev.cairn.protocol.access.User;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.key.Limits;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** One restore into a cluster. No namespace shows a key until all of them have been loaded. */
final class Restoration {
  /**
   * So many files are loaded at once. Each is of another shard, if the cluster is cut as the
   * backup's was.
   */
  private static final int FILES_AT_ONCE = 4;

  private final Admin admin;
  private final Manifest manifest;
  private final Map<String, NamespaceInfo> chosen;

  /** The cluster's namespaces, by the ids that they have in the backup. */
  private final Map<Integer, NamespaceAdmin> targets = new LinkedHashMap<>();

  private final Map<Integer, Restore> restores = new LinkedHashMap<>();

  /** Refuses a cluster that cannot take those namespaces under those names, and writes nothing. */
  Restoration(Admin admin, Manifest manifest, Map<String, NamespaceInfo> chosen) {
    this.admin = admin;
    this.manifest = manifest;
    this.chosen = chosen;
    ClusterMap target = admin.backup().map();
    int needed = Math.max(Level.COPYING, manifest.map().level());
    if (target.level() < needed) {
      throw refusal(Level.tooLow(target.level(), needed));
    } else if (target.tenants().byId().size()
            + chosen.keySet().stream().filter(name -> target.namespace(name).isEmpty()).count()
        > Limits.MAX_NAMESPACES) {
      throw refusal("the cluster would pass its limit of " + Limits.MAX_NAMESPACES + " namespaces");
    }
    chosen.forEach((name, saved) ->
        target
            .namespace(name)
            .ifPresent(there -> {
              if (there.cache() != saved.cache() || there.link() != null) {
                throw refusal(
                    "namespace '"
                        + name
                        + "' is linked or has another engine; unlink or drop it, or use --namespace and --as");
              } else if (!admin.namespace(name).isEmpty()) {
                throw refusal(
                    "namespace '" + name + "' is not empty; clear it, or use --namespace and --as");
              }
            }));
  }

  /** Restores the parts and, if it is {@code whole}, the users and the cluster's settings. */
  void run(Path directory, List<Part> parts, boolean whole, IntConsumer progress) {
    try {
      chosen.forEach(this::begin);
      load(directory, parts, progress);
      chosen.values().forEach(this::configure);
      if (whole) {
        manifest.map().users().byName().forEach(this::add);
        manifest.map().settings().forEach(admin.placement()::set);
      }
    } catch (RuntimeException e) {
      throw abandon(Failure.from(e));
    }
    try {
      restores.values().forEach(restore -> restore.finish(manifest.version()));
    } catch (CairnException e) {
      throw Failure.from(e)
          .partway(
              "only some namespaces may be restored; repeat it with --namespace for those that are empty");
    }
  }

  private void begin(String name, NamespaceInfo saved) {
    admin.createNamespace(name, saved.cache() ? NamespaceOptions.cache() : NamespaceOptions.none());
    NamespaceAdmin target = admin.namespace(name);
    targets.put(saved.id(), target);
    if (!saved.cache()) {
      restores.put(saved.id(), target.restore());
    }
  }

  private void load(Path directory, List<Part> parts, IntConsumer progress) {
    var _ =
        parts.stream()
            .gather(
                Gatherers.mapConcurrent(
                    FILES_AT_ONCE,
                    part -> {
                      part.read(
                          directory,
                          requireNonNull(restores.get(part.namespace()))::load,
                          progress);
                      return part;
                    }))
            .toList();
  }

  /**
   * After the load, which its limits would slow down. A tie holds only if both ends are restored.
   */
  private void configure(NamespaceInfo saved) {
    Map<NamespaceSetting, Long> settings = new EnumMap<>(NamespaceSetting.class);
    Stream.of(NamespaceSetting.values())
        .forEach(setting -> settings.put(setting, saved.get(setting)));
    settings.put(
        NamespaceSetting.TIED_TO, (long) idOf((int) saved.get(NamespaceSetting.TIED_TO)).orElse(0));
    requireNonNull(targets.get(saved.id())).set(NamespaceOptions.of(settings));
  }

  /** One that the cluster has already may be somebody else, and stays as it is. */
  private void add(String name, User saved) {
    Map<Integer, Right> rights = new TreeMap<>();
    saved.rights().forEach((id, right) -> rights.put(idOf(id).orElse(id), right));
    admin.users().add(name, saved.password(), rights);
  }

  private Optional<Integer> idOf(int savedId) {
    return Optional.ofNullable(targets.get(savedId)).map(target -> target.info().id());
  }

  private Failure abandon(Failure cause) {
    boolean released;
    try {
      restores.values().forEach(Restore::abandon);
      released =
          admin.allNamespaces().stream()
              .map(NamespaceAdmin::info)
              .noneMatch(info -> info.incoming() != 0 && chosen.containsKey(info.name()));
    } catch (CairnException e) {
      released = false;
    }
    String state =
        "no key was restored"
            + (released
                ? ""
                : ", and the namespaces may take no writes until it is run again or they are cleared");
    return new Failure(
        cause.exit() == Exit.OUTCOME_UNKNOWN ? Exit.UNAVAILABLE : cause.exit(),
        state + ": " + cause.getMessage());
  }

  private static Failure refusal(String reason) {
    return new Failure(Exit.CONDITION_NOT_MET, "nothing was restored: " + reason);
  }
}
