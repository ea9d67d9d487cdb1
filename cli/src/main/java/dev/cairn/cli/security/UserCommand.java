package dev.cairn.cli.security;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.PasswordFile;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.UserAdmin;
import dev.cairn.protocol.access.Right;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Manage who may use a secured cluster, and for what.",
    synopsisSubcommandLabel = "COMMAND")
public final class UserCommand {
  private static final String NEW_PASSWORD = "--new-password-file";
  private static final String NEW_PASSWORD_HELP =
      "Its password, on the first line; '-' for stdin. Default: none, so it needs a certificate.";
  private static final String NAMESPACE_HELP = "Or '*' for every namespace and the cluster itself.";

  private final Terminal terminal;

  public UserCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "add", description = "Add a user, with no rights.")
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = NEW_PASSWORD, paramLabel = "FILE", description = NEW_PASSWORD_HELP)
          @Nullable Path file,
      @Mixin ClusterOptions options) {
    String password = password(file);
    change(
        options,
        name,
        "added user " + name,
        users -> {
          if (!users.add(name, password)) {
            throw new Failure(Exit.CONDITION_NOT_MET, "user '" + name + "' already exists");
          }
        });
  }

  @Command(name = "list", description = "List the users and their rights.")
  void list(@Mixin ClusterOptions options) {
    Table table = new Table("NAME", "PASSWORD", "RIGHTS");
    List<Json> all = new ArrayList<>();
    try (Cairn cairn = options.connect()) {
      for (UserAdmin.Account user : cairn.admin().users().list()) {
        Json rights = new Json();
        user.rights().forEach((namespace, right) -> rights.with(namespace, Text.word(right)));
        all.add(
            new Json()
                .with("name", user.name())
                .with("hasPassword", user.hasPassword())
                .with("rights", rights));
        table.add(
            user.name(),
            user.hasPassword() ? "yes" : "no",
            Text.list(
                user.rights().entrySet().stream()
                    .map(grant -> grant.getKey() + ":" + Text.word(grant.getValue()))
                    .toList()));
      }
    }
    if (options.json()) {
      terminal.println(new Json().with("users", all));
    } else {
      table.print(terminal);
    }
  }

  @Command(name = "grant", description = "Set a user's right to a namespace.")
  void grant(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "read|write|admin", description = "Each includes those before it.")
          Right right,
      @Parameters(paramLabel = "NAMESPACE", description = NAMESPACE_HELP) String namespace,
      @Mixin ClusterOptions options) {
    change(
        options,
        name,
        "granted " + Text.word(right) + " on " + namespace + " to " + name,
        users -> users.grant(name, namespace, right));
  }

  @Command(
      name = "revoke",
      description = "Take away a user's right to a namespace, even from open connections.")
  void revoke(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "NAMESPACE", description = NAMESPACE_HELP) String namespace,
      @Mixin ClusterOptions options) {
    change(
        options,
        name,
        "revoked " + namespace + " from " + name,
        users -> {
          users.list().stream()
              .filter(user -> user.name().equals(name) && !namespace.equals(UserAdmin.EVERYWHERE))
              .flatMap(user -> Stream.ofNullable(user.rights().get(UserAdmin.EVERYWHERE)))
              .forEach(kept ->
                  terminal.note(
                      name
                          + " still has "
                          + Text.word(kept)
                          + " on '*', which covers "
                          + namespace
                          + "."));
          users.revoke(name, namespace);
        });
  }

  @Command(name = "password", description = "Change a user's password, or take it away.")
  void password(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = NEW_PASSWORD, paramLabel = "FILE", description = NEW_PASSWORD_HELP)
          @Nullable Path file,
      @Mixin ClusterOptions options) {
    String password = password(file);
    if (password == null) {
      options.confirm(
          terminal,
          "With no " + NEW_PASSWORD + ", user '" + name + "' will have no password. Go on?");
    }
    change(
        options,
        name,
        "changed the password of " + name,
        users -> users.setPassword(name, password));
  }

  @Command(name = "remove", description = "Remove a user, even from open connections.")
  void remove(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions options) {
    options.confirm(terminal, "Remove user " + Text.quoted(name) + "?");
    change(options, name, "removed user " + name, users -> users.remove(name));
  }

  private @Nullable String password(@Nullable Path file) {
    return file == null
        ? null
        : file.toString().equals("-")
            ? PasswordFile.read(terminal.in(), "stdin")
            : PasswordFile.read(file);
  }

  private void change(
      ClusterOptions options, String name, String done, Consumer<UserAdmin> change) {
    try (Cairn cairn = options.connect()) {
      change.accept(cairn.admin().users());
    }
    terminal.println(options.json() ? new Json().with("name", name) : done);
  }
}
