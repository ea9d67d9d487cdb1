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
    return switch (request) {
      case Reads reads -> of(reads.namespace(), reads.commands());
      // Even one that only reads is logged.
      case Writes writes ->
          Stream.concat(
                  of(writes.namespace(), writes.commands()).stream(),
                  Stream.of(new Need(Right.WRITE, writes.namespace())))
              .toList();
      case ZoneRead read -> of(read.namespace(), List.of(read.read()));
      case Namespaces.Configure(int id, var settings) -> {
        long tied = settings.getOrDefault(NamespaceSetting.TIED_TO, 0L);
        yield List.of(new Need(Right.ADMIN, id), new Need(Right.READ, tied == 0 ? id : (int) tied));
      }
      case Namespaces.Clear clear -> List.of(new Need(Right.ADMIN, clear.id()));
      case Namespaces.Drop drop -> List.of(new Need(Right.ADMIN, drop.id()));
      case Object _ when FOR_ANY_USER.contains(method) -> List.of();
      case Object _ when FOR_OBSERVERS.contains(method) -> List.of(OVERVIEW);
      case Object _ when FOR_ADMINS.contains(method) -> List.of(CONTROL);
      default -> null;
    };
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
