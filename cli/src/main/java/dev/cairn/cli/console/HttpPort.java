package dev.cairn.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.cli.monitor.Vitals;
import dev.cairn.protocol.access.Guard;
import dev.cairn.protocol.access.Need;
import dev.cairn.protocol.access.Principal;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Credentials;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Subject;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.thread.Threads;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * A node's HTTP port. It changes nothing, and but for the probes shows nothing to those who may not
 * look. Thread-safe.
 */
public final class HttpPort implements AutoCloseable {
  /** How far above a node's own port it is by default. */
  public static final int OFFSET = 100;

  private static final int MAX_CONNECTIONS = 256;
  private static final int IDLE_SECONDS = 60;
  private static final int THREADS = 4;
  private static final int MAX_WAITING = 64;
  private static final String BASIC = "Basic ";

  private final ExecutorService workers =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING),
          Threads.named("http-work"));
  private final Network network;
  private final ChannelGroup channels;
  private final Hosts hosts;
  private final Guard guard;
  private volatile @Nullable Site site;

  /** Takes the port. Until {@link #serve}, the node is alive and not ready. */
  public HttpPort(Address address, Address advertised, Guard guard, @Nullable Tls tls)
      throws IOException {
    this.network = new Network("http", 1, tls);
    this.channels = new DefaultChannelGroup(network.loop());
    this.hosts = new Hosts(List.of(address, advertised), tls);
    this.guard = guard;
    try {
      network.listen(address, "--http", port -> port.childHandler(new Acceptor()));
    } catch (IOException e) {
      network.close();
      throw e;
    }
  }

  /**
   * Starts to show a node, which is reached at {@code advertised} with the identity in {@code
   * certs}.
   */
  public void serve(Vitals node, Address advertised, @Nullable Path certs) {
    site = new Site(node, advertised, certs, network.tls());
  }

  @Override
  public void close() {
    network.close();
    workers.shutdownNow();
    Optional.ofNullable(site).ifPresent(Site::close);
  }

  private final class Acceptor extends ChannelInitializer<Channel> {
    @Override
    protected void initChannel(Channel channel) {
      if (channels.size() >= MAX_CONNECTIONS) {
        var _ = channel.close();
      } else {
        channels.add(channel);
        network.secure(channel);
        channel
            .pipeline()
            .addLast(
                new HttpServerCodec(),
                new ReadTimeoutHandler(IDLE_SECONDS),
                new Exchange(HttpPort.this::answer));
      }
    }
  }

  private CompletableFuture<Page> answer(HttpRequest request, Channel channel) {
    String path = new QueryStringDecoder(request.uri()).rawPath();
    Site running = site;
    if (!Set.of(HttpMethod.GET, HttpMethod.HEAD).contains(request.method())) {
      return completedFuture(
          Page.text(
              HttpResponseStatus.METHOD_NOT_ALLOWED,
              "this port changes nothing; use the cairn program"));
    } else if (path.equals("/health")) {
      return completedFuture(Page.text(HttpResponseStatus.OK, "ok"));
    } else if (path.equals("/ready")) {
      return completedFuture(
          running != null && running.isReady()
              ? Page.text(HttpResponseStatus.OK, "ok")
              : Page.text(HttpResponseStatus.SERVICE_UNAVAILABLE, "not ready"));
    } else if (!hosts.allow(
        request.headers().get(HttpHeaderNames.HOST),
        ((InetSocketAddress) channel.localAddress()).getAddress())) {
      return completedFuture(
          Page.text(
              HttpResponseStatus.MISDIRECTED_REQUEST,
              "this node does not go by that name; use its address, or the name that it advertises"));
    }
    return guard
        .identify(Subject.behind(channel), credentials(request))
        .thenApplyAsync(caller -> show(running, caller, path), workers)
        .exceptionally(error -> {
          CallException failure = CallException.from(error);
          return failure.fault() == Fault.DENIED
              ? Page.text(HttpResponseStatus.UNAUTHORIZED, failure.getMessage())
              : Page.text(HttpResponseStatus.SERVICE_UNAVAILABLE, failure.getMessage());
        });
  }

  private Page show(@Nullable Site running, Principal caller, String path) {
    if (!guard.allows(caller, Need.OVERVIEW)) {
      return Page.text(
          HttpResponseStatus.FORBIDDEN, "this takes the right to read '*'; see 'cairn user grant'");
    } else if (running == null) {
      return Page.text(
          HttpResponseStatus.SERVICE_UNAVAILABLE, "the node is waiting for its cluster to form");
    }
    try {
      return running.at(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Credentials credentials(HttpRequest request) {
    String header = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
    try {
      String[] pair =
          header.regionMatches(true, 0, BASIC, 0, BASIC.length())
              ? new String(Base64.getDecoder().decode(header.substring(BASIC.length())), UTF_8)
                  .split(":", 2)
              : new String[0];
      return pair.length == 2 ? new Credentials(pair[0], pair[1]) : null;
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }
}
