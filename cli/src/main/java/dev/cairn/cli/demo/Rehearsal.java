package dev.cairn.cli.demo;

import dev.cairn.cli.Main;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.access.Users;
import dev.cairn.protocol.thread.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Loads the classes that a node and the common commands need, for the JVM to archive. It runs a
 * secured node on loopback for a moment, in a directory that has its certs. It leaves RocksDB's
 * native code, which a node would otherwise unpack at each start, in a second directory.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path certs = Path.of(args[0], "certs");
    List<String> addresses = Ports.free(2).stream().map(port -> Ports.HOST + ":" + port).toList();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            System.out,
            System.err,
            Map.of(
                ClusterOptions.VARIABLE,
                addresses.get(0),
                "CAIRN_CERTS",
                certs.resolve(Users.FIRST_ADMIN).toString()),
            false,
            false);

    Threads.named("node")
        .newThread(() ->
            Main.run(
                terminal,
                "server",
                "--data-dir",
                args[0] + "/data",
                "--certs",
                certs.resolve("localhost").toString(),
                "--listen",
                addresses.get(0),
                "--resp",
                addresses.get(1)))
        .start();
    boolean served =
        Stream.of(
                "status --wait healthy --timeout 20s",
                "put k v --ttl 1h",
                "incr n",
                "get k --output json",
                "sub put h f v",
                "scan")
            .allMatch(command -> Main.run(terminal, command.split(" ", -1)) == 0);
    try (var libraries = Files.newDirectoryStream(Path.of(args[0], "data"), "librocksdbjni*")) {
      for (Path library : libraries) {
        Files.move(library, Path.of(args[1]).resolve(library.getFileName()));
      }
    }
    System.exit(served ? 0 : 1);
  }
}
