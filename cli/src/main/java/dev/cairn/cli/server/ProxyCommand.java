package dev.cairn.cli.server;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.net.Address;
import dev.cairn.proxy.Proxy;
import java.io.IOException;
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
    if (!insecure) {
      Configuration.requireLoopback(address);
    }
    try (Proxy proxy = new Proxy(address)) {
      proxy.serve(options.addresses(), null, options.timeoutOr(Proxy.DEFAULT_TIMEOUT));
      Runtime.getRuntime().addShutdownHook(new Thread(proxy::close, "cairn-stop"));
      terminal.note("Serving the Redis protocol on " + address);
      new CountDownLatch(1).await();
    }
    return null;
  }
}
