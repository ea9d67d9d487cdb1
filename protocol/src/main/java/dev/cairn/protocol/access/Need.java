package dev.cairn.protocol.access;

import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.Init;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.data.ZoneRead;
import dev.cairn.protocol.net.Method;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A right to a namespace, or to {@link User#EVERYWHERE}. */
public record Need(Right right, int namespace) {
  /** To look at the cluster as a whole. */
  public static final Need OVERVIEW = new Need(Right.READ, User.EVERYWHERE);

  /** To change the cluster as a whole. */
  public static final Need CONTROL = new Need(Right.ADMIN, User.EVERYWHERE);

  private static final Set<Method<?, ?>> FOR_ANY_USER =
      Set.of(Routes.METHOD, Routes.Version.METHOD, Namespaces.LIST);
  private static final Set<Method<?, ?>> FOR_OBSERVERS =
      Set.of(ClusterStatus.METHOD, Outlook.METHOD, HotKey.Led.METHOD);
  private static final Set<Method<?, ?>> FOR_ADMINS =
      Set.of(
          Init.METHOD,
          Directive.METHOD,
          Namespaces.CREATE,
          Namespaces.ALTER,
          Users.Edit.METHOD,
          Routes.Version.HURRY,
          Digests.TAKE,
          Digests.FETCH,
          Backups.OPEN,
          Backups.NEXT,
          Backups.CLOSE);

  /** All that a call needs. One that is not listed here is for nodes alone, and gives null. */
  static @Nullable Collection<Need> of(Method<?, ?> method, Object request) {
    if (request instanceof Reads reads) {
      return of(reads.namespace(), reads.commands());
    } else if (request instanceof Writes writes) {
      // Even one that only reads is logged.
      return Stream.concat(
              of(writes.namespace(), writes.commands()).stream(),
              Stream.of(new Need(Right.WRITE, writes.namespace())))
          .toList();
    } else if (request instanceof ZoneRead read) {
      return of(read.namespace(), List.of(read.read()));
    } else if (request instanceof Namespaces.Configure configure) {
      long tied = configure.settings().getOrDefault(NamespaceSetting.TIED_TO, 0L);
      return List.of(
          new Need(Right.ADMIN, configure.id()),
          new Need(Right.READ, tied == 0 ? configure.id() : (int) tied));
    } else if (request instanceof Namespaces.Clear clear) {
      return List.of(new Need(Right.ADMIN, clear.id()));
    } else if (request instanceof Namespaces.Drop drop) {
      return List.of(new Need(Right.ADMIN, drop.id()));
    } else if (FOR_ANY_USER.contains(method)) {
      return List.of();
    }
    return FOR_OBSERVERS.contains(method)
        ? List.of(OVERVIEW)
        : FOR_ADMINS.contains(method) ? List.of(CONTROL) : null;
  }

  /** All that some commands need. */
  public static Collection<Need> of(int namespace, List<? extends Command> commands) {
    Set<Need> needs = new HashSet<>(4);
    Right right = Right.READ;
    for (Command command : commands) {
      if (command instanceof Write write && !write.onlyReads()) {
        right = Right.WRITE;
      }
      if (command instanceof Write.Load) {
        needs.add(CONTROL);
      } else if (command instanceof Write.Execute execute) {
        execute.statements().stream()
            .filter(statement -> statement.into() != 0)
            .forEach(statement -> needs.add(new Need(Right.WRITE, statement.into())));
      }
    }
    // No keys are stored under that id. It serves to wait for a shard to adopt a change.
    if (namespace != Read.Usage.OF_NOTHING
        || !commands.stream().allMatch(Read.Usage.class::isInstance)) {
      needs.add(new Need(right, namespace));
    }
    return needs;
  }
}
