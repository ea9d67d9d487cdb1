package dev.cairn.cli.admin;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Admin;
import dev.cairn.client.CairnException;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The namespaces with their settings and usage, for people and for programs. */
public record NamespaceText(Table table, Json json) {
  public static NamespaceText of(Admin admin) {
    Table table =
        new Table(
            "NAME",
            "ENGINE",
            "USED",
            "QUOTA",
            "MAX-OPS",
            "MAX-BYTES",
            "CHANGES",
            "STALENESS",
            "LOCAL-CACHE",
            "TIED-TO",
            "WRITES");
    List<Json> all = new ArrayList<>();

    boolean reachable = true;
    List<NamespaceAdmin> namespaces = admin.allNamespaces();
    for (NamespaceAdmin namespace : namespaces) {
      String tiedTo =
          namespaces.stream()
              .map(NamespaceAdmin::info)
              .filter(other -> other.id() == namespace.info().get(NamespaceSetting.TIED_TO))
              .map(NamespaceInfo::name)
              .findAny()
              .orElse(null);
      NamespaceAdmin.Usage usage = null;
      try {
        usage = reachable ? namespace.usage() : null;
      } catch (CairnException unknown) {
        reachable = unknown.reason() == CairnException.Reason.NO_SUCH_NAMESPACE;
      }
      addRow(table, namespace.info(), usage, tiedTo);
      all.add(json(namespace.info(), usage).with("tiedTo", tiedTo));
    }
    return new NamespaceText(table, new Json().with("namespaces", all));
  }

  private static void addRow(
      Table table,
      NamespaceInfo info,
      NamespaceAdmin.@Nullable Usage usage,
      @Nullable String tiedTo) {
    table.add(
        info.name(),
        engine(info),
        usage == null ? "?" : (usage.exact() ? "" : "~") + Text.size(usage.bytes()),
        shown(info, NamespaceSetting.QUOTA, Units::formatBytes),
        shown(info, NamespaceSetting.MAX_OPS, Long::toString),
        shown(info, NamespaceSetting.MAX_BYTES, Units::formatBytes),
        shown(info, NamespaceSetting.CHANGES, NamespaceText::duration),
        shown(info, NamespaceSetting.MAX_STALENESS, NamespaceText::duration),
        shown(info, NamespaceSetting.LOCAL_CACHE, _ -> "on"),
        requireNonNullElse(tiedTo, ""),
        info.incoming() != 0 ? "restoring" : info.isReadOnly() ? "refused" : "allowed");
  }

  private static Json json(NamespaceInfo info, NamespaceAdmin.@Nullable Usage usage) {
    return new Json()
        .with("name", info.name())
        .with("engine", engine(info))
        .with("bytes", usage == null ? null : usage.bytes())
        .with("bytesAreExact", usage != null && usage.exact())
        .with("quota", info.settings().get(NamespaceSetting.QUOTA))
        .with("maxOps", info.settings().get(NamespaceSetting.MAX_OPS))
        .with("maxBytes", info.settings().get(NamespaceSetting.MAX_BYTES))
        .with("changesMillis", info.settings().get(NamespaceSetting.CHANGES))
        .with("maxStalenessMillis", info.get(NamespaceSetting.MAX_STALENESS))
        .with("localCache", info.get(NamespaceSetting.LOCAL_CACHE) != 0)
        .with("readOnly", info.isReadOnly());
  }

  private static String shown(
      NamespaceInfo info, NamespaceSetting setting, LongFunction<String> format) {
    return info.get(setting) == 0 ? "" : format.apply(info.get(setting));
  }

  private static String duration(long millis) {
    return Units.format(Duration.ofMillis(millis));
  }

  private static String engine(NamespaceInfo info) {
    return Text.word(info.cache() ? NamespaceCommand.Engine.MDB : NamespaceCommand.Engine.LDB);
  }
}
