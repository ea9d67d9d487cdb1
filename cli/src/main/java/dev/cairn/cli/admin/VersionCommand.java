package dev.cairn.cli.admin;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.cli.options.CommonOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.cluster.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "version",
    description = "Print this program's version and the highest feature level that it supports.")
public final class VersionCommand implements Runnable {
  /** As its jar says. */
  public static final String VERSION =
      requireNonNullElse(
          VersionCommand.class.getPackage().getImplementationVersion(), "unpackaged");

  private final Terminal terminal;

  @Mixin CommonOptions common;

  public VersionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.println("Cairn " + VERSION + ", feature level " + Level.LATEST);
  }
}
