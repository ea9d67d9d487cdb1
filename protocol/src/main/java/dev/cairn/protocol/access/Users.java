package dev.cairn.protocol.access;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All users of a cluster. Every node has them, in its map. */
public record Users(@Tag(1) Map<String, User> byName) {
  public static final int MAX_USERS = 1_000;
  public static final int MAX_GRANTS = 10_000;

  /** The user that a new cluster has. It has no password, and so needs its certificate. */
  public static final String FIRST_ADMIN = "admin";

  public static final Users FIRST =
      new Users(Map.of(FIRST_ADMIN, new User(0, null, Map.of(User.EVERYWHERE, Right.ADMIN))));
  public static final Users NONE = new Users(Map.of());

  /** A change, which is safe to repeat. One that would pass a limit does nothing. */
  public sealed interface Edit {
    /** Any node passes it on. Answered by the map after it, which the nodes have yet to learn. */
    Method<Edit, ClusterMap> METHOD = Method.of(23, Edit.class, ClusterMap.class);

    Users applyTo(Users users);
  }

  /** Adds a user, unless there is one of that name. */
  @Variant(1)
  public record Add(@Tag(2) String name, @Tag(3) User user) implements Edit {
    public Add {
      User.checkName(name);
    }

    @Override
    public Users applyTo(Users users) {
      return users.with(all -> all.putIfAbsent(name, user));
    }
  }

  @Variant(2)
  public record Remove(@Tag(2) String name, @Tag(3) long id) implements Edit {
    @Override
    public Users applyTo(Users users) {
      return users.with(name, id, _ -> null);
    }
  }

  /** Sets the right to a namespace, or with none takes it away. */
  @Variant(3)
  public record Grant(
      @Tag(2) String name, @Tag(3) long id, @Tag(4) int namespace, @Tag(5) @Nullable Right right)
      implements Edit {
    @Override
    public Users applyTo(Users users) {
      return users.with(
          name,
          id,
          user -> user.changingRights(rights -> rights.compute(namespace, (_, _) -> right)));
    }
  }

  @Variant(4)
  public record SetPassword(
      @Tag(2) String name, @Tag(3) long id, @Tag(4) @Nullable Password password) implements Edit {
    @Override
    public Users applyTo(Users users) {
      return users.with(name, id, user -> new User(id, password, user.rights()));
    }
  }

  /** Without the rights to namespaces that are gone. */
  public Users within(Tenants tenants) {
    return with(all ->
        all.replaceAll((_, user) ->
            user.changingRights(rights ->
                rights
                    .keySet()
                    .removeIf(id -> id != User.EVERYWHERE && !tenants.byId().containsKey(id)))));
  }

  private Users with(String name, long id, Function<User, @Nullable User> change) {
    return with(all ->
        all.computeIfPresent(name, (_, user) -> user.id() == id ? change.apply(user) : user));
  }

  private Users with(Consumer<Map<String, User>> change) {
    Map<String, User> all = new LinkedHashMap<>(byName);
    change.accept(all);
    return all.size() > MAX_USERS
            || all.values().stream().mapToInt(user -> user.rights().size()).sum() > MAX_GRANTS
        ? this
        : new Users(all);
  }
}
