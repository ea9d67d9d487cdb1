package dev.cairn.cli.security;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.cli.options.CommonOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.access.User;
import dev.cairn.protocol.access.Users;
import dev.cairn.protocol.net.Tls;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cert",
    description = "Make certificates for a secured cluster.",
    synopsisSubcommandLabel = "COMMAND")
public final class CertCommand {
  private static final Pattern HOST = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,252}");

  private final Terminal terminal;

  public CertCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(
      name = "create",
      description = {
        "Issue or renew certificates, each in a directory for --certs.",
        "The first run also makes the CA, and the certificate of the user 'admin'."
      })
  void create(
      @Parameters(
              paramLabel = "DIR",
              arity = "0..1",
              defaultValue = "certs",
              description = "The CA's directory. Default: certs.")
          Path directory,
      @Option(
              names = "--hosts",
              paramLabel = "HOST",
              split = ",",
              description =
                  "Names or addresses of nodes, as they advertise them. Default, for a new CA: localhost.")
          @Nullable List<String> hosts,
      @Option(
              names = "--users",
              paramLabel = "NAME",
              split = ",",
              description = "Users that are to log in with a certificate.")
          @Nullable List<String> users,
      @Option(
              names = "--valid-for",
              paramLabel = "D",
              defaultValue = "730d",
              description = "Default: 730d.")
          Duration life,
      @Mixin CommonOptions common)
      throws IOException {
    boolean isNew = !Files.exists(directory.resolve(Tls.AUTHORITY));
    List<String> nodes = requireNonNullElse(hosts, isNew ? List.of("localhost") : List.of());
    Set<String> people = new LinkedHashSet<>(isNew ? List.of(Users.FIRST_ADMIN) : List.of());
    people.addAll(requireNonNullElse(users, List.of()));
    nodes.forEach(CertCommand::checkHost);
    people.forEach(User::checkName);
    if (nodes.isEmpty() && people.isEmpty()) {
      throw new Failure(
          Exit.BAD_INPUT,
          directory + " has its CA already; name what to issue with --hosts or --users");
    } else if (life.toSeconds() < 1 || life.toDays() > 3_650) {
      throw new Failure(Exit.BAD_INPUT, "--valid-for lies between 1s and 3650d");
    }
    Table issued = new Table("FOR", "NAME", "DIRECTORY");
    try {
      Authority authority = new Authority(directory);
      for (String host : nodes) {
        issued.add("node", host, authority.issueNode(host, life));
      }
      for (String user : people) {
        issued.add("user", user, authority.issueUser(user, life));
      }
    } catch (GeneralSecurityException e) {
      throw new Failure(Exit.FAILED, "cannot use the CA in " + directory + ": " + e.getMessage());
    }
    issued.print(terminal);
    if (isNew) {
      terminal.flush();
      terminal.note(
          "Keep "
              + directory.resolve(Authority.KEY)
              + " off the nodes: whoever has it can pass for anybody.");
    }
  }

  private static void checkHost(String host) {
    if (!HOST.matcher(host).matches() && !NetUtil.isValidIpV6Address(host)) {
      throw new IllegalArgumentException(
          Text.quoted(host) + " is not a host's name or address, with no port");
    }
  }
}
