package dev.cairn.cli.server;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Tls;
import dev.cairn.proxy.Proxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "proxy", description = "Serve the Redis protocol for a cluster until stopped.")
public final class ProxyCommand implements Callable<Void> {
  private static final String DEFAULT_ADDRESS = "127.0.0.1:6379";

  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  @Option(
      names = "--resp",
      paramLabel = "HOST:PORT",
      description = "For Redis clients. Default: " + DEFAULT_ADDRESS + ".")
  private String resp = DEFAULT_ADDRESS;

  @Option(
      names = "--insecure",
      description = "Allow an address beyond loopback, with no authentication or encryption.")
  private boolean insecure;

  public ProxyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Void call() throws IOException, InterruptedException {
    Address address = Address.parse(resp);
    Path certs = options.login().certs();
    if (options.login().hasPassword()) {
      throw new Failure(
          Exit.BAD_INPUT,
          "a proxy serves many users, and so needs a node's --certs in place of a password");
    } else if (Configuration.needsLoopback(certs != null, insecure)) {
      Configuration.requireLoopback(address);
    }
    try (Proxy proxy = new Proxy(address, certs == null ? null : Tls.ofNode(certs))) {
      proxy.serve(options.addresses(), null, null, options.timeoutOr(Proxy.DEFAULT_TIMEOUT));
      Runtime.getRuntime().addShutdownHook(new Thread(proxy::close, "cairn-stop"));
      terminal.note("Serving the Redis protocol on " + address);
      new CountDownLatch(1).await();
    }
    return null;
  }
}
