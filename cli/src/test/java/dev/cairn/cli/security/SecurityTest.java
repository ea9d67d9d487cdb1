package dev.cairn.cli.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.Jvm;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.demo.Ports;
import dev.cairn.cli.security.Secured.Role;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import dev.cairn.pd.driver.Driver;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Server;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.net.Subject;
import dev.cairn.protocol.net.Tls;
import dev.cairn.proxy.Proxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecurityTest {
  private Secured secured;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    secured = new Secured(directory);
  }

  @AfterAll
  void stop() {
    secured.close();
  }

  @Test
  void aNodeWithAForeignCertificateIsRefusedEvenIfItTrustsTheCluster(@TempDir Path foreign)
      throws IOException {
    Run.of(Map.of(), "cert", "create", foreign.toString()).succeeds();
    Path node = foreign.resolve("localhost");
    assertThat(greet(Tls.of(node), Hello.fromNode("any", 0, 2))).hasMessageContaining("TLS failed");

    Files.copy(secured.ca(), node.resolve(Tls.AUTHORITY), StandardCopyOption.REPLACE_EXISTING);
    assertThat(greet(Tls.of(node), Hello.fromNode("any", 0, 2)))
        .hasMessageContaining("a certificate from its own CA");
    server(foreign.resolve("data"), node).fails(2, "is not from the CA there");
  }

  @Test
  void mistakesNameTheirCause(@TempDir Path scratch) throws IOException {
    Path wrong = Files.writeString(scratch.resolve("wrong"), "not the password");
    Shell plain = new Shell(secured.cluster.addresses());
    String ca = secured.ca().toString();

    plain.run("get", "k").fails(5, "it needs TLS");
    plain
        .run("get", "k", "--user", "reader", "--password-file", wrong.toString())
        .fails(2, "only with TLS");
    plain
        .run("get", "k", "--ca", ca, "--user", "reader", "--password-file", wrong.toString())
        .fails(1, "name or password is wrong");
    plain
        .run("get", "k", "--ca", ca, "--user", "admin", "--password-file", wrong.toString())
        .fails(1, "name or password is wrong");
    plain.run("get", "k", "--ca", wrong.toString()).fails(2, "holds no certificate");
    server(scratch.resolve("data"), secured.certs.resolve("admin")).fails(2, "is not a node's");
    secured
        .admin
        .pipe(Text.bytes("short"), "user", "add", "u", "--new-password-file", "-")
        .fails(2, "at least 8");
    Run.of(Map.of(), "cert", "create", secured.certs.toString(), "--hosts", "../up")
        .fails(2, "is not a host's name");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(secured.certs.resolve("admin/tls.key"))))
        .isEqualTo("rw-------");
  }

  /** With the JDK's own TLS, as an application has it. */
  @ParameterizedTest
  @Tag("native")
  @ValueSource(
      strings = {
        "genrsa -traditional -out tls.key 2048",
        "ecparam -name prime256v1 -genkey -out tls.key"
      })
  void anIdentityFromOpensslWorksInEitherOlderFormButNotWithAnotherKey(
      String keyCommand, @TempDir Path home) throws IOException {
    Files.copy(secured.ca(), home.resolve(Tls.AUTHORITY));
    for (String command :
        List.of(
            keyCommand,
            "req -x509 -key tls.key -subj /O=Elsewhere/CN=watcher -addext basicConstraints=CA:FALSE -out tls.crt -CA ca.crt -CAkey "
                + secured.certs.resolve(Authority.KEY))) {
      assertThat(
              new ProcessBuilder(("openssl " + command).split(" ", -1))
                  .directory(home.toFile())
                  .start()
                  .onExit()
                  .join()
                  .exitValue())
          .as(command)
          .isZero();
    }
    Process status =
        Jvm.cairn(
                Jvm.CLASS_PATH,
                List.of("-XX:TieredStopAtLevel=1", "-Dio.netty.handler.ssl.noOpenSsl=true"),
                List.of(
                    "status", "--cluster", secured.cluster.addresses(), "--certs", home.toString()))
            .redirectErrorStream(true)
            .start();
    assertThat(new String(status.getInputStream().readAllBytes(), UTF_8)).startsWith("Cluster ");

    Files.copy(
        secured.certs.resolve("admin/tls.key"),
        home.resolve(Tls.KEY),
        StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> Tls.of(home))
        .hasMessageContaining("is not the key of its certificate");
  }

  @Test
  void aNodeMustHaveACertificateForTheNameThatItIsCalledBy() throws IOException {
    Address other = new Address("127.0.0.2", Ports.free(1).get(0));
    try (Network network = new Network("test", 1, Tls.ofNode(secured.certs.resolve("localhost")));
        var _ = new Server(other, new Services(), network, network, 0)) {
      new Shell(other.toString(), secured.admin.options())
          .run("status")
          .fails(5, "TLS failed", "127.0.0.2");
    }
  }

  @Test
  void revokingReachesOpenConnectionsWatchesTransactionsAndBlockedPops() throws Exception {
    secured.admin.run("user", "add", "leaver").succeeds();
    secured.admin.run("user", "grant", "leaver", "write", "*").succeeds();
    try (Cairn cairn =
            Cairn.builder()
                .certs(secured.certs.resolve("leaver"))
                .connect(secured.cluster.addresses());
        Watch<String, String> watch = cairn.namespace("shop").watch(Watched.all());
        Jedis queued = secured.redis(secured.cluster.resp(0), "leaver");
        Jedis blocked = secured.redis(secured.cluster.resp(1), "leaver");
        Jedis behind = secured.redis(secured.cluster.resp(1), "leaver");
        Jedis admin = secured.redis(Role.ADMIN)) {
      Namespace<String, String> shop = cairn.namespace("shop");
      shop.put("k", "before");
      assertThat(watch.take().key()).isEqualTo("k");
      var transaction = queued.multi();
      transaction.set("k", "queued");
      var pops =
          Stream.of(blocked, behind)
              .map(redis -> {
                redis.ping();
                return CompletableFuture.supplyAsync(
                    () -> redis.blpop(20, "jobs"), Thread::startVirtualThread);
              })
              .toList();
      await()
          .during(Duration.ofMillis(300))
          .until(() -> pops.stream().noneMatch(CompletableFuture::isDone));

      secured.admin.run("user", "revoke", "leaver", "*").succeeds();
      secured.admin.run("put", "k", "after", "--namespace", "shop").succeeds();
      admin.rpush("jobs", "one", "two");

      assertThatThrownBy(() -> shop.get("k"))
          .hasMessageContaining("no right to read namespace 'shop'");
      assertThatThrownBy(watch::take).hasMessageContaining("no right");
      assertThatThrownBy(transaction::exec).hasMessageMatching("(NOPERM|EXECABORT).*");
      pops.forEach(pop -> assertThatThrownBy(pop::join).hasMessageContaining("NOPERM"));
      assertThat(admin.llen("jobs")).isEqualTo(2);
      assertThat(admin.get("k")).isNull();

      secured.admin.run("user", "remove", "leaver", "--yes").succeeds();
      secured.admin.run("user", "add", "leaver").succeeds();
      secured.admin.run("user", "grant", "leaver", "read", "*").succeeds();
      assertThatThrownBy(() -> shop.get("k")).hasMessageContaining("has been removed");
    }
  }

  @Test
  void aProxyOfItsOwnChecksPasswordsAndHearsOfANewOne() throws IOException {
    Address address = new Address("127.0.0.1", Ports.free(1).get(0));
    try (Proxy proxy = new Proxy(address, Tls.ofNode(secured.certs.resolve("localhost")))) {
      proxy.serve(List.of(secured.cluster.address(0)), null, null, Proxy.DEFAULT_TIMEOUT);
      try (Jedis redis = secured.redis(address, null)) {
        assertThatThrownBy(() -> redis.auth("stranger", "not the password"))
            .hasMessageStartingWith("WRONGPASS");
        assertThatThrownBy(() -> redis.get("k")).hasMessageStartingWith("NOAUTH");
        redis.sendCommand(
            () -> Text.bytes("HELLO"),
            "2",
            "SETNAME",
            "AUTH",
            "AUTH",
            "stranger",
            Secured.PASSWORD);
        assertThat(redis.set("mine", "v")).isEqualTo("OK");

        secured
            .admin
            .pipe(
                Text.bytes("another password"),
                "user",
                "password",
                "stranger",
                "--new-password-file",
                "-")
            .succeeds();
        await()
            .untilAsserted(() ->
                assertThatThrownBy(() -> redis.get("mine"))
                    .hasMessageContaining("has a new password"));
      }
    }
  }

  @Test
  void aRenewedCertificateIsShownWithNoRestart() throws IOException {
    List<Address> ports =
        List.of(secured.cluster.address(0), secured.cluster.resp(0), secured.cluster.http(0));
    Certificate old = shownAt(ports.get(0));

    Run.of(
            Map.of(),
            "cert",
            "create",
            secured.certs.toString(),
            "--hosts",
            "localhost",
            "--valid-for",
            "90d")
        .succeeds();

    for (Address port : ports) {
      assertThat(shownAt(port))
          .isNotEqualTo(old)
          .isEqualTo(Tls.read(secured.certs.resolve("localhost/tls.crt")).get(0));
    }
    secured.admin.run("put", "renewed", "v").succeeds();
  }

  @Test
  void aRenewalKeepsOtherCasAndANodeKeepsItsIdentityOverAUsersOne(@TempDir Path scratch)
      throws IOException {
    Run.of(Map.of(), "cert", "create", scratch.toString()).succeeds();
    Path node = scratch.resolve("localhost");
    Files.write(
        node.resolve(Tls.AUTHORITY), Files.readAllBytes(secured.ca()), StandardOpenOption.APPEND);
    Run.of(Map.of(), "cert", "create", scratch.toString(), "--hosts", "localhost").succeeds();
    assertThat(Tls.read(node.resolve(Tls.AUTHORITY))).hasSize(2);

    Tls running = Tls.ofNode(node);
    for (String file : List.of(Tls.KEY, Tls.CERTIFICATE)) {
      Files.copy(
          scratch.resolve("admin").resolve(file),
          node.resolve(file),
          StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(Subject.of(running.certificate()).isNode()).isTrue();

    Files.copy(secured.ca(), scratch.resolve(Tls.AUTHORITY), StandardCopyOption.REPLACE_EXISTING);
    Run.of(Map.of(), "cert", "create", scratch.toString(), "--users", "u")
        .fails(2, "is not the key of its certificate");
  }

  @Test
  void aUnitFollowsItsLinkedNamespaceAndCanReadNoOther(@TempDir Path directory) {
    try (LocalCluster other =
            TestNodes.builder(directory, 1, 1).certs(secured.certs.resolve("localhost")).build();
        Network network = new Network("test", 1, Tls.of(secured.certs.resolve("localhost")))) {
      other.startAll();
      String otherId = other.awaitHealthy().clusterId();
      Shell far = new Shell(other.addresses(), secured.admin.options());
      secured.admin.run("namespace", "create", "linked").succeeds();
      secured.admin.run("put", "k", "v", "--namespace", "linked").succeeds();
      secured
          .shell(Role.OWNER)
          .run("unit", "link", "shop", "--to", other.addresses())
          .fails(1, "not a user of the cluster");
      secured.admin.run("unit", "link", "linked", "--to", other.addresses()).succeeds();

      assertThat(far.run("get", "k", "--namespace", "linked", "--local").succeeds()).isEqualTo("v");
      Link link = new Link(network, secured.cluster.address(0), Hello.fromUnit("", otherId));
      assertThatThrownBy(
              link.call(
                      Reads.METHOD,
                      new Reads(1, NamespaceInfo.DEFAULT_ID, List.of(Read.Get.of(new byte[1]))),
                      20_000)
                  ::join)
          .hasMessageContaining("only read the namespaces that are linked");
    }
  }

  @Test
  void noSecretIsLoggedOrShown() throws Exception {
    secured.shell(Role.READER).run("scan", "--namespace", "shop").succeeds();
    String hash;
    try (Cairn cairn = secured.connect(Role.ADMIN)) {
      hash = cairn.admin().backup().map().users().byName().get("reader").password().hash();
    }

    assertThat(
            List.of(
                Files.readString(secured.cluster.logFile(0)),
                secured.admin.run("status", "--output", "json").succeeds(),
                secured.admin.run("user", "list", "--output", "json").succeeds(),
                secured.get("/api/cluster", "admin", null).body()))
        .noneMatch(text -> text.contains(Secured.PASSWORD) || text.contains(hash));
  }

  private Throwable greet(Tls tls, Hello hello) {
    try (Network network = new Network("test", 1, tls)) {
      return catchThrowable(
          new Link(network, secured.cluster.address(0), hello)
                  .call(Driver.CURRENT, Method.NONE, 20_000)
              ::join);
    }
  }

  private Certificate shownAt(Address address) throws IOException {
    try (SSLSocket socket =
        (SSLSocket)
            secured.tls(null).getSocketFactory().createSocket(address.host(), address.port())) {
      return socket.getSession().getPeerCertificates()[0];
    }
  }

  private static Run server(Path data, Path certs) {
    return Run.of(
        Map.of(),
        "server",
        "--data-dir",
        data.toString(),
        "--listen",
        "127.0.0.1:" + Ports.free(1).get(0),
        "--certs",
        certs.toString());
  }
}
