package dev.cairn.cli.options;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Credentials;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Tls;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command proves itself to a secured cluster. */
public final class LoginOptions {
  @Option(
      names = "--certs",
      paramLabel = "DIR",
      description = "Use TLS, as the user of this certificate. Default: CAIRN_CERTS.")
  private @Nullable Path certs;

  @Option(
      names = "--ca",
      paramLabel = "FILE",
      description = "Use TLS with no certificate, and trust this CA. Default: CAIRN_CA.")
  private @Nullable Path ca;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Log in with a password. Default: CAIRN_USER.")
  private @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "That password. Default: CAIRN_PASSWORD_FILE.")
  private @Nullable Path passwordFile;

  /** Read once, as the file may be a pipe. */
  private @Nullable String password;

  public @Nullable Path certs() {
    return certs;
  }

  /** Whether it asks for anything but a certificate's identity. */
  public boolean hasPassword() {
    return ca != null || user != null || passwordFile != null;
  }

  /** A builder that has all of this. */
  public Cairn.Builder builder() {
    Cairn.Builder builder = Cairn.builder();
    Optional.ofNullable(ca).ifPresent(builder::ca);
    Optional.ofNullable(identity()).ifPresent(builder::certs);
    Optional.ofNullable(credentials())
        .ifPresent(given -> builder.user(given.user(), given.password()));
    return builder;
  }

  /** Calls to one node, which may be in no cluster yet. */
  public Link link(Network network, Address address) {
    return new Link(
        network, address, Hello.anonymous().as(network.tls() == null ? null : credentials()));
  }

  public @Nullable Tls tls() {
    Path identity = identity();
    return identity != null ? Tls.of(identity) : ca != null ? Tls.trusting(ca) : null;
  }

  /** A CA and a user win over a certificate, which may come from a variable. */
  private @Nullable Path identity() {
    return ca != null && user != null ? null : certs;
  }

  private @Nullable Credentials credentials() {
    if ((user == null) != (passwordFile == null)) {
      throw new Failure(Exit.BAD_INPUT, "--user and --password-file go together");
    } else if (user == null || passwordFile == null) {
      return null;
    }
    password = password == null ? PasswordFile.read(passwordFile) : password;
    return new Credentials(user, password);
  }
}
