package dev.cairn.cli.redis;

import static org.awaitility.Awaitility.await;

import dev.cairn.cli.demo.Ports;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.nio.file.Path;

/** A real Redis on loopback, which keeps nothing on disk. */
public record RedisServer(Process process, Address address) implements AutoCloseable {
  public static RedisServer start(String program, Path directory) throws IOException {
    Address address = new Address("127.0.0.1", Ports.free(1).get(0));
    RedisServer server =
        new RedisServer(
            new ProcessBuilder(
                    program,
                    "--bind",
                    address.host(),
                    "--port",
                    "" + address.port(),
                    "--save",
                    "",
                    "--hz",
                    "500")
                .directory(directory.toFile())
                .redirectOutput(directory.resolve("log").toFile())
                .start(),
            address);
    try {
      await().ignoreExceptions().untilAsserted(() -> new Resp(address).close());
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
