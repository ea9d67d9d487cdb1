package dev.cairn.client;

import dev.cairn.protocol.access.Password;
import dev.cairn.protocol.access.User;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Credentials;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a Cairn cluster.
 *
 * <pre>{@code
 * try (Cairn cairn = Cairn.connect("127.0.0.1:7400")) {
 *   Namespace<String, String> shop = cairn.namespace("default");
 *   shop.put("greeting", "hello");
 * }
 * }</pre>
 *
 * <p>Thread-safe, and meant to be shared: concurrent operations travel in batches over one
 * connection per node. The client finds every node from any one of them, follows changes of leader,
 * and retries without ever applying a write twice. It keeps to the cluster that it first reached.
 */
public final class Cairn implements AutoCloseable {
  private record Opened(Site site, int namespace) {}

  private final Sites sites;
  private final Map<Opened, Conduit> conduits = new ConcurrentHashMap<>();

  private Cairn(Sites sites) {
    this.sites = sites;
  }

  /**
   * Connects with default settings.
   *
   * @param addresses one or more {@code host:port}, separated by commas; one live node is enough.
   *     Several units are separated by semicolons, the client's own first, and operations on a
   *     linked namespace then go to each key's home
   * @return an open client
   * @throws CairnException at once if no address accepts a connection, and after the time-out if
   *     none is ready
   * @throws IllegalArgumentException if an address is malformed
   */
  public static Cairn connect(String addresses) {
    return builder().connect(addresses);
  }

  /** {@return a builder, for settings other than the defaults} */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Opens a namespace whose keys and values are text.
   *
   * @param name an existing namespace; {@code default} always exists
   * @return a thread-safe view that needs no closing
   * @throws CairnException if there is no such namespace
   */
  public Namespace<String, String> namespace(String name) {
    return namespace(name, Codec.utf8(), Codec.utf8());
  }

  /**
   * Opens a namespace with typed keys and values.
   *
   * @param <K> the type of keys
   * @param <V> the type of values
   * @param name an existing namespace; {@code default} always exists
   * @param keys the keys' codec, which must give equal keys equal bytes
   * @param values the values' codec
   * @return a thread-safe view that needs no closing
   * @throws CairnException if there is no such namespace
   */
  public <K, V> Namespace<K, V> namespace(String name, Codec<K> keys, Codec<V> values) {
    Site site = sites.connected().get(0);
    int heardOf = site.admin().find(name).id();
    if (heardOf != NamespaceInfo.DEFAULT_ID && !conduits.containsKey(new Opened(site, heardOf))) {
      site.cluster().catchUp(); // It may just have been dropped and made anew.
    }
    NamespaceInfo info = site.admin().find(name);
    if ((info.link() == null || info.cache()) && !site.equals(sites.own())) {
      return namespace(name, keys, values); // Only a linked namespace is the same in another unit.
    }
    return new Namespace<>(
        conduits
            .computeIfAbsent(new Opened(site, info.id()), this::open)
            .with(Conduit.Reads.OR_FROM_COPIES),
        new Verbs<>(keys, values, null),
        info.cache());
  }

  private Conduit open(Opened opened) {
    Conduit direct = opened.site.invoker().open(opened.namespace);
    return sites.areSeveral() ? Conduit.homing(new Homes(sites, opened.site, direct)) : direct;
  }

  /**
   * {@return the operations on the cluster as a whole, which is the first unit if there are
   * several}
   */
  public Admin admin() {
    return sites.own().admin();
  }

  /**
   * Waits for the operations under way, each of which ends by its deadline, and disconnects. Later
   * operations throw {@link IllegalStateException}.
   */
  @Override
  public void close() {
    sites.close();
  }

  /** The settings of a client. */
  public static final class Builder {
    private static final Duration MAX_TIMEOUT = Duration.ofDays(1);

    private static final long DEFAULT_CACHE_BYTES = 8 << 20;
    private static final long MIN_CACHE_BYTES = 64 << 10;

    private Duration timeout = Duration.ofSeconds(10);
    private Copies.Keeper keeper = Copies.Keeper.CLIENT;
    private long cacheBytes = DEFAULT_CACHE_BYTES;

    private @Nullable Tls tls;
    private @Nullable Credentials credentials;

    private Builder() {}

    /**
     * Connects with TLS, as the user that a certificate names. Renewed files are used from the next
     * connection on.
     *
     * @param directory holds {@code ca.crt}, {@code tls.crt} and {@code tls.key}, in PEM
     * @return this builder
     * @throws IllegalArgumentException if a file cannot be used
     */
    public Builder certs(Path directory) {
      this.tls = Tls.of(directory);
      return this;
    }

    /**
     * Connects with TLS and no certificate of its own, in place of {@link #certs}. It then needs a
     * {@link #user}.
     *
     * @param file the certificates, in PEM, of the CAs that issue the nodes'
     * @return this builder
     * @throws IllegalArgumentException if the file cannot be used
     */
    public Builder ca(Path file) {
      this.tls = Tls.trusting(file);
      return this;
    }

    /**
     * Logs in with a password, which is only ever sent with TLS.
     *
     * @param name the user's name
     * @param password its password
     * @return this builder
     */
    public Builder user(String name, String password) {
      User.checkName(name);
      Password.check(password);
      this.credentials = new Credentials(name, password);
      return this;
    }

    /**
     * Sets the one deadline that covers an operation with all its retries. The default is 10 s.
     *
     * @param timeout from 1 ms to a day
     * @return this builder
     */
    public Builder timeout(Duration timeout) {
      if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
        throw new IllegalArgumentException("a time-out lies between 1 ms and a day");
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * Turns the local cache on for every namespace. A value that was read before is then sent again
     * only if it has changed, and under a namespace's {@code max-staleness} most gets ask no node
     * at all.
     *
     * @param bytes its size, at least 64 KiB. One that an operator turns on has 8 MiB
     * @return this builder
     */
    public Builder localCache(long bytes) {
      if (bytes < MIN_CACHE_BYTES) {
        throw new IllegalArgumentException("a local cache has at least 64 KiB");
      }
      this.keeper = Copies.Keeper.CACHING_CLIENT;
      this.cacheBytes = bytes;
      return this;
    }

    /**
     * Connects, as {@link Cairn#connect} does.
     *
     * @param addresses one or more {@code host:port}, separated by commas
     * @return an open client
     */
    public Cairn connect(String addresses) {
      if (credentials != null && tls == null) {
        throw new IllegalArgumentException(
            "a password is sent only with TLS; name the cluster's CA");
      }
      List<List<Address>> units =
          Stream.of(addresses.split(";", -1)).map(Address::parseList).toList();
      Copies.Keeper chosen = keeper;
      long bytesEach = cacheBytes / units.size();
      return new Cairn(
          new Sites(
              units,
              new Dialer(Hello.anonymous().as(credentials), timeout, tls),
              () -> new Copies(chosen, bytesEach)));
    }
  }
}
