package dev.cairn.protocol.access;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Credentials;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Gate;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Subject;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one judge of who is calling and of what they may do, for every port. It goes by the newest
 * map, so a change reaches open connections. Refusals are {@link Fault#DENIED}. Thread-safe.
 */
public final class Guard implements Gate {
  private final Logins logins = new Logins();
  private final boolean secured;
  private final Supplier<@Nullable ClusterMap> map;

  /**
   * A guard that trusts everybody unless it is {@code secured}.
   *
   * @param map null while the node is in no cluster
   */
  public Guard(boolean secured, Supplier<@Nullable ClusterMap> map) {
    this.secured = secured;
    this.map = map;
  }

  public boolean isSecured() {
    return secured;
  }

  /** Who has given a password, or else a certificate. */
  public CompletableFuture<Principal> identify(
      @Nullable Subject subject, @Nullable Credentials credentials) {
    if (!secured || credentials == null) {
      return completedFuture(true).thenApply(_ -> identify(subject));
    }
    User user = users().byName().get(credentials.user());
    Password stored = user == null || user.password() == null ? Password.NONE : user.password();
    return logins
        .check(stored, credentials.password())
        .thenApply(matches -> {
          if (user == null || !matches) {
            throw unknown("the user's name or password is wrong");
          }
          return new Principal.Known(credentials.user(), user.id(), stored);
        });
  }

  /** Who has given a certificate. */
  public Principal identify(@Nullable Subject subject) {
    if (!secured || (subject != null && subject.isNode())) {
      return Principal.TRUSTED;
    } else if (subject == null) {
      throw denied("the cluster needs a password, or a certificate from its own CA");
    }
    User user = users().byName().get(subject.name());
    if (user == null) {
      throw unknown(
          "the certificate is of '" + subject.name() + "', which is not a user of the cluster");
    }
    return new Principal.Known(subject.name(), user.id(), null);
  }

  /** Returns only if the caller still is who it was, and has all those rights. */
  public void require(Principal caller, Collection<Need> needs) {
    if (caller instanceof Principal.Known known) {
      User user = current(known);
      for (Need need : needs) {
        if (!user.may(need.right(), need.namespace())) {
          throw denied("user '" + known.name() + "' has no right to " + describe(need));
        }
      }
    } else if (caller instanceof Principal.Guest guest
        && !needs.stream().allMatch(need -> isShared(need, guest))) {
      throw denied("another unit may only read the namespaces that are linked to it");
    }
  }

  /** As {@link #require}, as a question. */
  public boolean allows(Principal caller, Need need) {
    return caller instanceof Principal.Known known
        ? current(known).may(need.right(), need.namespace())
        : caller instanceof Principal.Trusted;
  }

  @Override
  public CompletableFuture<Pass> admit(Hello hello, @Nullable Subject subject) {
    return identify(subject, hello.credentials())
        .thenApply(caller -> {
          if (!(caller instanceof Principal.Trusted)
              && (hello.callerNode() != 0 || !hello.callerUnit().isEmpty())) {
            throw denied("only a node's certificate may speak for a node");
          }
          return new Admitted(
              secured && !hello.callerUnit().isEmpty()
                  ? new Principal.Guest(hello.callerUnit())
                  : caller);
        });
  }

  private final class Admitted implements Pass {
    private final Principal caller;

    Admitted(Principal caller) {
      this.caller = caller;
    }

    @Override
    public <Q, R> CompletableFuture<R> serve(
        Method<Q, R> method, Q request, Function<Q, CompletableFuture<R>> handler) {
      if (caller instanceof Principal.Trusted) {
        return handler.apply(request);
      }
      Collection<Need> needs = Need.of(method, request);
      if (needs == null) {
        throw denied("only nodes may make this call");
      }
      require(caller, needs);
      return handler
          .apply(request)
          .thenApply(reply -> {
            if (request instanceof Reads) {
              require(
                  caller, needs); // It may have waited, for a change that came after a revocation.
            }
            return censored(reply);
          });
    }

    @SuppressWarnings("unchecked") // Each is replaced by one of its own class.
    private <R> R censored(R reply) {
      if (reply instanceof Routes routes) {
        return (R)
            new Routes(
                routes.map().withUsers(Users.NONE),
                routes.addresses(),
                routes.leaders(),
                routes.timeMillis());
      }
      // An admin who has just given up that right is still to hear of it.
      return reply instanceof ClusterMap full && !isAdmin()
          ? (R) full.withUsers(Users.NONE)
          : reply;
    }

    private boolean isAdmin() {
      return caller instanceof Principal.Known known
          && find(known).filter(user -> user.may(Right.ADMIN, User.EVERYWHERE)).isPresent();
    }
  }

  private User current(Principal.Known known) {
    return find(known)
        .orElseThrow(
            () -> denied("user '" + known.name() + "' has been removed, or has a new password"));
  }

  private Optional<User> find(Principal.Known known) {
    return Optional.ofNullable(users().byName().get(known.name()))
        .filter(user ->
            user.id() == known.id()
                && (known.password() == null || known.password().equals(user.password())));
  }

  private boolean isShared(Need need, Principal.Guest guest) {
    return need.right() == Right.READ
        && namespace(need)
            .map(NamespaceInfo::link)
            .flatMap(link -> link.numberOf(guest.clusterId()))
            .isPresent();
  }

  private String describe(Need need) {
    return List.of("read ", "write ", "administer ")
            .get(List.of(Right.values()).indexOf(need.right()))
        + (need.namespace() == User.EVERYWHERE
            ? "the whole cluster"
            : namespace(need)
                .map(info -> "namespace '" + info.name() + "'")
                .orElse("that namespace"));
  }

  private Optional<NamespaceInfo> namespace(Need need) {
    return Optional.ofNullable(map.get())
        .map(known -> known.tenants().byId().get(need.namespace()));
  }

  private Users users() {
    ClusterMap known = map.get();
    return known == null ? Users.FIRST : known.users();
  }

  /** A node that has yet to find its cluster cannot tell, and another should be asked. */
  private CallException unknown(String reason) {
    return map.get() == null
        ? new CallException(Fault.UNAVAILABLE, "it is not part of a cluster yet")
        : denied(reason);
  }

  private static CallException denied(String reason) {
    return new CallException(Fault.DENIED, reason);
  }
}
