package dev.cairn.cli.security;

import static dev.cairn.cli.security.Secured.Role.ADMIN;
import static dev.cairn.cli.security.Secured.Role.NOBODY;
import static dev.cairn.cli.security.Secured.Role.OWNER;
import static dev.cairn.cli.security.Secured.Role.READER;
import static dev.cairn.cli.security.Secured.Role.STRANGER;
import static dev.cairn.cli.security.Secured.Role.WRITER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.security.Secured.Role;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import dev.cairn.pd.driver.Driver;
import dev.cairn.protocol.access.Users;
import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.data.ZoneRead;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.resp.Signature;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.proxy.session.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Every operation on every interface, as every kind of user. Each table gives the least role that
 * may do it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RightsTest {

  /** Commands that reach no cluster, or only as a node. */
  private static final Set<String> OFFLINE =
      Set.of("demo", "server", "proxy", "recover", "cert create", "version", "completion");

  /** Each line is a role and a command, in which {@code @} names the namespace. */
  private List<String> commands;

  private Secured secured;
  private String files;
  private String cursor;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    commands =
        Files.readAllLines(Path.of("src/test/resources/dev/cairn/cli/security/commands.txt"));
    secured = new Secured(directory);
    files = directory.resolve("backup").toString();
    secured.admin.run("backup", files).succeeds();
  }

  @BeforeEach
  void fill() {
    try (Cairn cairn = secured.connect(ADMIN)) {
      cairn.admin().createNamespace("spare");
      try (Watch<String, String> watch = cairn.namespace("shop").watch(Watched.all())) {
        cursor = watch.cursor();
      }
      cairn.namespace("shop").put("secret", "kept");
    }
  }

  @AfterAll
  void stop() {
    secured.close();
  }

  @ParameterizedTest
  @EnumSource(value = Role.class, mode = EnumSource.Mode.EXCLUDE, names = "NOBODY")
  void theJavaClient(Role role) {
    try (Cairn cairn = secured.connect(role)) {
      for (ClientCall each : ClientCall.all(cairn, role)) {
        Throwable thrown = catchThrowable(each.operation()::execute);
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        assertThat(cause instanceof CairnException failure ? failure.reason() : cause)
            .as(each.name())
            .isEqualTo(role.isBelow(each.least()) ? CairnException.Reason.DENIED : null);
      }
    }
  }

  @Test
  void nobodyCannotEvenConnect() {
    assertThat(catchThrowableOfType(CairnException.class, () -> secured.connect(NOBODY)).reason())
        .isEqualTo(CairnException.Reason.DENIED);
  }

  @ParameterizedTest
  @EnumSource
  void theCommandLine(Role role) {
    for (String line : commands) {
      String[] words =
          (line.replace("@", "--namespace shop")
                      .replace("SELF", secured.cluster.addresses())
                      .replace("FILES", files)
                      .replace("CURSOR", cursor)
                  + " --yes")
              .split(" ", -1);
      Run run =
          secured
              .shell(role)
              .pipe(
                  Text.bytes("{\"key\":\"k\",\"value\":\"v\"}"),
                  Arrays.copyOfRange(words, 1, words.length));

      assertThat(run.err().contains("right to") || run.err().contains("needs a password"))
          .as("%s: %s", line, run.err())
          .isEqualTo(role.isBelow(Role.valueOf(words[0])));
      assertThat(run.err()).as(line).doesNotContain("--help");
    }
  }

  @Test
  void theTableHasEveryCommand() {
    assertThat(commandsUnder(""))
        .allMatch(command ->
            OFFLINE.contains(command)
                || commands.stream()
                    .anyMatch(line -> (line + " ").split(" ", 2)[1].startsWith(command + " ")));
  }

  /**
   * A reader is refused what Redis's own flags call a write, and an export shows that nothing else
   * changes a key.
   */
  @ParameterizedTest
  @EnumSource
  void theRedisProtocol(Role role) throws IOException {
    secured.admin.run("namespace", "clear", "shop", "--yes").succeeds();
    secured.admin.run("put", "1", "1", "--namespace", "shop").succeeds();
    String before = secured.admin.run("export", "--namespace", "shop").succeeds();
    Map<String, Role> others =
        Map.of(
            "KEYS",
            READER,
            "RANDOMKEY",
            READER,
            "DBSIZE",
            READER,
            "SELECT",
            READER,
            "FLUSHDB",
            OWNER,
            "FLUSHALL",
            ADMIN);
    try (Jedis redis = inShop(role)) {
      for (Signature command : Catalog.all()) {
        if (!Set.of("AUTH", "QUIT", "RESET", "MULTI").contains(command.name())) {
          Role least =
              command instanceof Verb verb
                  ? verb.effect() == Verb.Effect.READS ? READER : WRITER
                  : others.getOrDefault(command.name(), STRANGER);
          String error = errorOf(redis, command);
          assertThat(error.startsWith(role == NOBODY ? "NOAUTH" : "NOPERM"))
              .as("%s: %s", command, error)
              .isEqualTo(role.isBelow(least));
        }
      }
    }
    assertThat(secured.admin.run("export", "--namespace", "shop").succeeds().equals(before))
        .isEqualTo(role.isBelow(WRITER));
  }

  @Test
  void noKeyCrossesIntoAnotherNamespaceAndNoneIsMadeBySelectingIt() throws IOException {
    try (Jedis redis = inShop(OWNER)) {
      assertThatThrownBy(() -> redis.move("secret", 0)).hasMessageStartingWith("NOPERM");
      assertThatThrownBy(() -> redis.copy("secret", "secret", 0, true))
          .hasMessageStartingWith("NOPERM");
      assertThatThrownBy(() -> redis.select(7)).hasMessageContaining("there is no namespace 'db7'");
      assertThat(redis.clientList()).hasLineCount(1).contains("user=owner");
    }
  }

  /** What no client of Cairn's would send. */
  @ParameterizedTest
  @EnumSource(
      value = Role.class,
      names = {"WRITER", "OWNER", "ADMIN"})
  void theWire(Role role) {
    try (Network network = new Network("test", 1, Tls.of(secured.certs.resolve(role.user())))) {
      Link link = new Link(network, secured.cluster.address(0), Hello.anonymous());
      Routes routes = link.call(Routes.METHOD, Method.NONE, 20_000).join();
      int shop = routes.map().namespace("shop").orElseThrow().id();
      byte[] key = Text.bytes("secret");
      Function<Integer, ZoneRead> hot =
          id -> new ZoneRead(id, new Read.Shared(Read.Get.of(key), 0, true, 1, 0, 0));
      Function<Write, Writes> batch =
          write -> new Writes(1, shop, 1, new long[] {1}, List.of(write), 0, 0, 0);
      var move =
          Write.Execute.of(
              new Statement(Verb.MOVE, List.of(key, Text.bytes("0")), NamespaceInfo.DEFAULT_ID, 0),
              false);

      assertThat(routes.map().users()).isEqualTo(Users.NONE);
      assertThat(link.call(Namespaces.LIST, Method.NONE, 20_000).join().users().byName().isEmpty())
          .isEqualTo(role != ADMIN);
      assertThat(isDenied(link, ZoneRead.METHOD, hot.apply(shop))).isFalse();
      assertThat(
              List.of(
                  isDenied(link, ZoneRead.METHOD, hot.apply(NamespaceInfo.DEFAULT_ID)),
                  isDenied(link, Writes.METHOD, batch.apply(move)),
                  isDenied(
                      link,
                      Writes.METHOD,
                      batch.apply(new Write.Load(0, 1, 0, new Answer.Parcel(new byte[1], 0)))),
                  isDenied(
                      link,
                      Reads.METHOD,
                      new Reads(
                          1,
                          NamespaceInfo.DEFAULT_ID,
                          List.of(new Read.Link(1, new Ask.Progress(0, 0))))),
                  isDenied(
                      link,
                      Namespaces.ALTER,
                      new Namespaces.Configure(shop, Map.of(NamespaceSetting.TIED_TO, 1L))),
                  isDenied(
                      link,
                      Namespaces.ALTER,
                      new Namespaces.HandOver(shop, 1, SlotRange.ALL, 0, 1)),
                  isDenied(link, Backups.OPEN, new Backups.Open(0, 0))))
          .containsOnly(role != ADMIN);
      assertThat(isDenied(link, Method.of(12, Method.None.class, Method.None.class), Method.NONE))
          .as("a node's standing")
          .isTrue();
      for (Hello hello :
          List.of(Hello.fromNode(routes.map().clusterId(), 0, 2), Hello.fromUnit("", "another"))) {
        assertThat(isDenied(new Link(network, link.address(), hello), Routes.METHOD, Method.NONE))
            .as("%s", hello)
            .isTrue();
      }
      assertThatThrownBy(link.call(Driver.CURRENT, Method.NONE, 20_000)::join)
          .hasMessageContaining("only nodes");
    }
  }

  @ParameterizedTest
  @EnumSource
  void theHttpPort(Role role) throws Exception {
    String identity = role.hasCertificate() ? role.user() : null;
    String login = role.hasPassword() ? role.user() + ":" + Secured.PASSWORD : null;
    for (String path :
        List.of(
            "/",
            "/console.js",
            "/metrics",
            "/api/cluster",
            "/api/traffic",
            "/api/hot",
            "/api/namespaces",
            "/api/links")) {
      assertThat(secured.get(path, identity, login).statusCode())
          .as(path)
          .isEqualTo(role == NOBODY ? 401 : role == ADMIN ? 200 : 403);
    }
    for (String probe : List.of("/health", "/ready")) {
      assertThat(secured.get(probe, identity, login).body()).isEqualTo("ok\n");
    }
  }

  @Test
  void readingEverythingIsEnoughToLookAndNotToChange() throws Exception {
    Shell watcher =
        new Shell(
            secured.cluster.addresses(),
            List.of("--certs", secured.certs.resolve("watcher").toString()));

    assertThat(secured.get("/metrics", "watcher", null).body())
        .contains("cairn_certificate_expiry_seconds");
    watcher.run("status").succeeds();
    watcher.run("balance", "pause").fails(1, "no right to administer the whole cluster");
  }

  /** A connection that has the namespace selected, even if its user could not have done that. */
  private Jedis inShop(Role role) throws IOException {
    if (role == NOBODY) {
      return secured.redis(role);
    }
    Jedis redis = secured.redis(role == STRANGER ? READER : role);
    redis.sendCommand(() -> Text.bytes("SELECT"), "shop");
    if (role == STRANGER) {
      redis.auth(role.user(), Secured.PASSWORD);
    }
    return redis;
  }

  private static String errorOf(Jedis redis, Signature command) {
    String[] arguments = new String[Math.abs(command.arity()) - 1];
    Arrays.fill(arguments, command.name().equals("SELECT") ? "shop" : "1");
    if (command instanceof Verb verb && verb.blocks()) {
      arguments[verb.name().endsWith("MPOP") ? 0 : arguments.length - 1] = "0.01";
    }
    Throwable error =
        catchThrowable(() -> redis.sendCommand(() -> Text.bytes(command.name()), arguments));
    return error instanceof JedisDataException ? error.getMessage() : String.valueOf(error);
  }

  private static <Q> boolean isDenied(Link link, Method<Q, ?> method, Q request) {
    return link.call(method, request, 20_000)
        .handle((_, error) -> error != null && CallException.from(error).fault() == Fault.DENIED)
        .join();
  }

  private static List<String> commandsUnder(String parent) {
    String[] help =
        Run.of(Map.of(), (parent + " --help").strip().split(" ", -1))
            .succeeds()
            .split("Commands:\n|Exit codes:", -1);
    return help.length == 1
        ? List.of(parent)
        : Pattern.compile("(?m)^  ([a-z-]+)")
            .matcher(help[1])
            .results()
            .flatMap(name -> commandsUnder((parent + " " + name.group(1)).strip()).stream())
            .toList();
  }
}
