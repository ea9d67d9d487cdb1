package dev.cairn.cli.options;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Cairn;
import java.nio.file.Path;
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
    if (ca != null && user != null) {
      builder.ca(ca);
    } else if (certs != null) {
      builder.certs(certs);
    } else if (ca != null) {
      builder.ca(ca);
    }
    if ((user == null) != (passwordFile == null)) {
      throw new Failure(Exit.BAD_INPUT, "--user and --password-file go together");
    } else if (user != null && passwordFile != null) {
      password = password == null ? PasswordFile.read(passwordFile) : password;
      builder.user(user, password);
    }
    return builder;
  }
}
