package dev.cairn.cli.security;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.UserAdmin;
import dev.cairn.protocol.access.Password;
import dev.cairn.protocol.access.Right;
import dev.cairn.protocol.access.User;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Tls;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import redis.clients.jedis.Jedis;

/** A secured cluster of two nodes, with a user of each kind and the namespace {@code shop}. */
final class Secured implements AutoCloseable {
  static final String PASSWORD = "correct horse b\u00e4ttery";

  /**
   * Each may do all that those before it may. The first two with a name have passwords, and the
   * rest certificates.
   */
  enum Role {
    NOBODY,
    /** Has every right to another namespace. */
    STRANGER,
    READER,
    WRITER,
    /** Administers the namespace. */
    OWNER,
    ADMIN;

    String user() {
      return Text.word(this);
    }

    boolean hasPassword() {
      return this == STRANGER || this == READER;
    }

    boolean hasCertificate() {
      return compareTo(WRITER) >= 0;
    }

    boolean isBelow(Role needed) {
      return compareTo(needed) < 0;
    }
  }

  final Path directory;
  final Path certs;
  final Path passwordFile;
  final LocalCluster cluster;
  final Shell admin;

  Secured(Path directory) throws IOException {
    this.directory = directory;
    this.certs = directory.resolve("certs");
    this.passwordFile =
        Files.writeString(directory.resolve("password"), "\uFEFF" + PASSWORD + " \r\n\r\n");
    Run.of(Map.of(), "cert", "create", certs.toString(), "--users", "writer,owner,watcher,leaver")
        .succeeds();
    this.cluster =
        TestNodes.builder(directory, 2, 1)
            .environment(_ -> Map.of("CAIRN_SET", "balance=off"))
            .certs(certs.resolve("localhost"))
            .build();
    cluster.startAll();
    Password password = Password.of(PASSWORD);
    this.admin = shell(Role.ADMIN);
    try {
      cluster.awaitHealthy();
      try (Cairn cairn = connect(Role.ADMIN)) {
        cairn.admin().createNamespace("shop", NamespaceOptions.none().changes(Duration.ofHours(1)));
        int shop = cairn.admin().namespace("shop").info().id();
        UserAdmin users = cairn.admin().users();
        users.add("stranger", password, Map.of(NamespaceInfo.DEFAULT_ID, Right.ADMIN));
        users.add("reader", password, Map.of(shop, Right.READ));
        users.add("writer", null, Map.of(shop, Right.WRITE));
        users.add("owner", null, Map.of(shop, Right.ADMIN));
        users.add("watcher", null, Map.of(User.EVERYWHERE, Right.READ));
      }
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  Path ca() {
    return certs.resolve(Tls.AUTHORITY);
  }

  Cairn connect(Role role) {
    Cairn.Builder builder =
        role.hasCertificate()
            ? Cairn.builder().certs(certs.resolve(role.user()))
            : Cairn.builder().ca(ca());
    return (role.hasPassword() ? builder.user(role.user(), PASSWORD) : builder)
        .connect(cluster.addresses());
  }

  Shell shell(Role role) {
    return new Shell(
        cluster.addresses(),
        role.hasCertificate()
            ? List.of("--certs", certs.resolve(role.user()).toString())
            : role.hasPassword()
                ? List.of(
                    "--ca",
                    ca().toString(),
                    "--user",
                    role.user(),
                    "--password-file",
                    passwordFile.toString())
                : List.of("--ca", ca().toString()));
  }

  /** With the certificate of that name, or with null none. */
  SSLContext tls(String identity) throws SSLException {
    SslContextBuilder builder =
        SslContextBuilder.forClient().sslProvider(SslProvider.JDK).trustManager(ca().toFile());
    if (identity != null) {
      builder.keyManager(
          certs.resolve(identity).resolve(Tls.CERTIFICATE).toFile(),
          certs.resolve(identity).resolve(Tls.KEY).toFile());
    }
    return ((JdkSslContext) builder.build()).context();
  }

  Jedis redis(Address address, String identity) throws IOException {
    Socket socket = tls(identity).getSocketFactory().createSocket(address.host(), address.port());
    socket.setSoTimeout(30_000);
    return new Jedis(() -> socket);
  }

  Jedis redis(Role role) throws IOException {
    Jedis redis = redis(cluster.resp(0), role.hasCertificate() ? role.user() : null);
    if (role.hasPassword()) {
      redis.auth(role.user(), PASSWORD);
    }
    return redis;
  }

  HttpResponse<String> get(String path, String identity, String login)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("https://" + cluster.http(0) + path));
    if (login != null) {
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(Text.bytes(login)));
    }
    return HttpClient.newBuilder()
        .sslContext(tls(identity))
        .build()
        .send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    cluster.close();
  }
}
