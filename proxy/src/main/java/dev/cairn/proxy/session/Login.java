package dev.cairn.proxy.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cairn.protocol.access.Guard;
import dev.cairn.protocol.access.Need;
import dev.cairn.protocol.access.Principal;
import dev.cairn.protocol.access.Right;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Credentials;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Subject;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who a connection is, with the guard's refusals in Redis's words. Owned by the connection's event
 * loop.
 */
final class Login {
  private final Guard guard;
  private final Supplier<@Nullable Subject> certified;
  private final Executor loop;
  private volatile @Nullable Principal principal;

  Login(Guard guard, Supplier<@Nullable Subject> certified, Executor loop) {
    this.guard = guard;
    this.certified = certified;
    this.loop = loop;
  }

  /** The name and the password that an AUTH or a HELLO gives, if they are to be checked. */
  Optional<Credentials> credentials(Local command, List<byte[]> arguments) {
    List<byte[]> given = List.of();
    if (command == Local.AUTH) {
      given = arguments;
    } else if (command == Local.HELLO) {
      for (int i = 1; i + 2 < arguments.size() && given.isEmpty(); i += 2) {
        given =
            Arguments.upper(arguments.get(i)).equals("AUTH")
                ? arguments.subList(i + 1, i + 3)
                : given;
      }
    }
    if (!guard.isSecured() || given.isEmpty()) {
      return Optional.empty();
    } else if (given.size() > 2) {
      throw Mistake.syntax();
    }
    return Optional.of(
        new Credentials(
            given.size() == 1 ? "default" : Arguments.shown(given.get(0)),
            new String(given.get(given.size() - 1), UTF_8)));
  }

  /** A failure leaves the connection as who it was. */
  CompletableFuture<?> as(Credentials credentials) {
    return guard
        .identify(null, credentials)
        .handleAsync(
            (known, error) -> {
              if (error != null) {
                CallException failure = CallException.from(error);
                throw new Mistake(
                    failure.fault() == Fault.DENIED
                        ? "WRONGPASS invalid username-password pair or user is disabled."
                        : "UNAVAILABLE " + failure.getMessage());
              }
              principal = known;
              return known;
            },
            loop);
  }

  void reset() {
    principal = null;
  }

  boolean isSecured() {
    return guard.isSecured();
  }

  String user() {
    return principal instanceof Principal.Known known ? known.name() : "default";
  }

  boolean allows(Need need) {
    require(List.of());
    return guard.allows(principal(), need);
  }

  void require(Right right, int namespace) {
    if (guard.isSecured()) {
      require(List.of(new Need(right, namespace)));
    }
  }

  /** With no needs, it is enough to be somebody. */
  void require(Collection<Need> needs) {
    try {
      guard.require(principal(), needs);
    } catch (CallException denied) {
      throw new Mistake("NOPERM " + denied.getMessage());
    }
  }

  private Principal principal() {
    try {
      Principal known = principal;
      if (known == null) {
        known = guard.identify(certified.get());
        principal = known;
      }
      return known;
    } catch (CallException nobody) {
      throw new Mistake("NOAUTH Authentication required.");
    }
  }
}
