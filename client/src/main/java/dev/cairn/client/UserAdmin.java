package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.access.Password;
import dev.cairn.protocol.access.Right;
import dev.cairn.protocol.access.User;
import dev.cairn.protocol.access.Users;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Operations on users, for an admin of the whole cluster. They block, and fail with {@link
 * CairnException}. When its call returns, a change holds on every node that this client can reach,
 * and on their open connections. Any other learns of it as soon as it is in touch with the cluster.
 */
public final class UserAdmin {
  /**
   * In place of a namespace's name: every namespace there is or will be, and the cluster itself.
   */
  public static final String EVERYWHERE = "*";

  private static final long POLL_MILLIS = 20;

  /**
   * A user as others may see it.
   *
   * @param name its name
   * @param hasPassword whether it can log in with no certificate
   * @param rights by the name of each namespace, or {@link #EVERYWHERE}
   */
  public record Account(String name, boolean hasPassword, Map<String, Right> rights) {}

  private final Cluster cluster;

  UserAdmin(Cluster cluster) {
    this.cluster = cluster;
  }

  /** {@return all users, by name} */
  public List<Account> list() {
    ClusterMap map = fullMap();
    List<Account> accounts = new ArrayList<>();
    new TreeMap<>(map.users().byName())
        .forEach((name, user) -> {
          Map<String, Right> rights = new TreeMap<>();
          user.rights()
              .forEach((id, right) ->
                  rights.put(
                      id == User.EVERYWHERE
                          ? EVERYWHERE
                          : requireNonNull(map.tenants().byId().get(id)).name(),
                      right));
          accounts.add(new Account(name, user.password() != null, rights));
        });
    return accounts;
  }

  /**
   * Adds a user with no rights, unless there is one of that name. A cluster has up to 1,000.
   *
   * @param name 1 to 64 letters, digits, '_', '.', '@' or '-'
   * @param password of 8 characters or more, or null if only a certificate is to do
   * @return whether this call added it
   */
  public boolean add(String name, @Nullable String password) {
    return add(name, password == null ? null : Password.of(password), Map.of());
  }

  /**
   * As {@link #add(String, String)}, for a user from a backup.
   *
   * @param name its name
   * @param password the hash of its password, if it has one
   * @param rights by namespace id
   * @return whether this call added it
   */
  public boolean add(String name, @Nullable Password password, Map<Integer, Right> rights) {
    long id = new SecureRandom().nextLong();
    User after = edit(new Users.Add(name, new User(id, password, rights))).byName().get(name);
    if (after == null) {
      throw atLimit();
    }
    return after.id() == id;
  }

  /**
   * Changes a user's password. Connections that gave the old one can do nothing more.
   *
   * @param name its name
   * @param password of 8 characters or more, or null if only a certificate is to do
   */
  public void setPassword(String name, @Nullable String password) {
    edit(
        new Users.SetPassword(
            name, find(fullMap(), name).id(), password == null ? null : Password.of(password)));
  }

  /**
   * Sets a user's right to a namespace, in place of the one that it had.
   *
   * @param name its name
   * @param namespace that namespace's name, or {@link #EVERYWHERE}
   * @param right the right
   */
  public void grant(String name, String namespace, Right right) {
    set(name, namespace, right);
  }

  /**
   * Takes away what {@link #grant} gave. A right to every namespace is a grant of its own.
   *
   * @param name the user's name
   * @param namespace as it was granted
   */
  public void revoke(String name, String namespace) {
    set(name, namespace, null);
  }

  /**
   * Removes a user. Its password and its certificates are then refused.
   *
   * @param name its name
   */
  public void remove(String name) {
    edit(new Users.Remove(name, find(fullMap(), name).id()));
  }

  private void set(String name, String namespace, @Nullable Right right) {
    ClusterMap map = fullMap();
    User user = find(map, name);
    int id = namespace.equals(EVERYWHERE) ? User.EVERYWHERE : Admin.require(map, namespace).id();
    User after = edit(new Users.Grant(name, user.id(), id, right)).byName().get(name);
    if (after != null && right != null && after.rights().get(id) != right) {
      throw atLimit();
    }
  }

  /**
   * Only an admin's map has the users, and an edit that does nothing is refused to anybody else.
   */
  ClusterMap fullMap() {
    return cluster.askAny(Users.Edit.METHOD, new Users.Remove("", 0), false);
  }

  private Users edit(Users.Edit edit) {
    ClusterMap after = cluster.askAny(Users.Edit.METHOD, edit, true);
    long deadlineNanos = System.nanoTime() + cluster.dialer().timeout().toNanos();
    while (!cluster.hurryNodes().stream()
        .allMatch(node ->
            node.handle((known, error) ->
                    error == null
                        ? known.number() >= after.version()
                        : isOutOfPlay(CallException.from(error)))
                .join())) {
      if (System.nanoTime() - deadlineNanos >= 0 || !Cluster.pause(POLL_MILLIS)) {
        throw new CairnException(
            CairnException.Reason.OUTCOME_UNKNOWN,
            "the change is logged, but a node has yet to confirm it");
      }
    }
    return after.users();
  }

  /** A node that refuses an admin has heard that it is one no more. */
  private static boolean isOutOfPlay(CallException failure) {
    return failure.fault() == Fault.UNREACHABLE
        || failure.fault() == Fault.STRANGER
        || failure.fault() == Fault.DENIED;
  }

  private static User find(ClusterMap map, String name) {
    User.checkName(name);
    return Optional.ofNullable(map.users().byName().get(name))
        .orElseThrow(() ->
            new CairnException(CairnException.Reason.NOT_FOUND, "there is no user '" + name + "'"));
  }

  private static CairnException atLimit() {
    return new CairnException(
        CairnException.Reason.REFUSED,
        "a cluster has at most " + Users.MAX_USERS + " users and " + Users.MAX_GRANTS + " grants");
  }
}
