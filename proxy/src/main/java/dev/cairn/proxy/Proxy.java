package dev.cairn.proxy;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.client.Gateway;
import dev.cairn.protocol.access.Guard;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.proxy.route.Backend;
import dev.cairn.proxy.route.Replies;
import dev.cairn.proxy.session.Server;
import dev.cairn.proxy.session.Session;
import dev.cairn.proxy.socket.Sockets;
import dev.cairn.proxy.socket.Wire;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A port that looks like one standalone Redis server. Thread-safe.
 *
 * <p>Each of its event loops is the I/O thread of a client of its own. So a command is read, routed
 * and answered on one thread, and all of a loop's connections share one connection to each node.
 */
public final class Proxy implements AutoCloseable {
  /** Outlasts an election or a restart, which so show only as a delay. */
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  private static final int MAX_CONNECTIONS = 10_000;
  private static final int MAX_LOOPS = 8;
  private static final long MAX_CACHE_BYTES = 64 << 20;
  private static final long SOCKET_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int ADMIN_THREADS = 4;
  private static final long DRAIN_SECONDS = 2;

  private record Worker(EventLoop loop, Backend backend, Sockets sockets) {}

  private final ExecutorService background = Threads.fixed("proxy-admin", ADMIN_THREADS);
  private final List<Network> networks;
  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final ChannelGroup channels;
  private final Server server;
  private final Channel listener;
  private volatile @Nullable Guard guard;

  /**
   * Takes the port, with TLS there and towards the cluster if a node's identity is given.
   * Connections wait there until {@link #serve}.
   */
  public Proxy(Address address, @Nullable Tls tls) throws IOException {
    this.networks = Stream.generate(() -> new Network("proxy", 1, tls)).limit(loops()).toList();
    this.channels = new DefaultChannelGroup(networks.get(0).loop());
    this.server = new Server(address.port());
    try {
      this.listener =
          networks
              .get(0)
              .listen(
                  address,
                  "--resp",
                  port ->
                      port.option(ChannelOption.AUTO_READ, false)
                          .handler(new Acceptor())
                          .childHandler(new ChannelInboundHandlerAdapter()));
    } catch (IOException e) {
      networks.forEach(Network::close);
      throw e;
    }
  }

  /**
   * Connects to a cluster, which blocks, and lets clients in.
   *
   * @param local the services of the node that this runs in, if any
   * @param nodeGuard that node's guard. Otherwise it has its own, which hears of changes within a
   *     second
   */
  public void serve(
      List<Address> cluster,
      @Nullable Services local,
      @Nullable Guard nodeGuard,
      Duration timeout) {
    for (Network network : networks) {
      workers.add(
          new Worker(
              network.loop(),
              new Backend(
                  Gateway.forProxy(
                      network,
                      local,
                      cluster,
                      timeout,
                      Math.min(MAX_CACHE_BYTES, Runtime.getRuntime().maxMemory() / 16)
                          / networks.size()),
                  network.loop(),
                  background),
              new Sockets(SOCKET_BYTES / networks.size())));
    }
    guard =
        nodeGuard != null
            ? nodeGuard
            : new Guard(networks.get(0).tls() != null, workers.get(0).backend::map);
    listener.config().setAutoRead(true);
  }

  /** One for every two cores, as far as each has the memory for a largest request and reply. */
  private static int loops() {
    return Math.clamp(
        Math.min(Runtime.getRuntime().availableProcessors() / 2, SOCKET_BYTES / Sockets.MIN_BYTES),
        1,
        MAX_LOOPS);
  }

  /** Gives the commands that are under way a moment to be answered. */
  @Override
  public synchronized void close() {
    if (!networks.get(0).loop().isShuttingDown()) {
      listener.close().awaitUninterruptibly();
      workers.forEach(worker -> worker.loop.execute(worker.sockets::drain));
      channels.newCloseFuture().awaitUninterruptibly(DRAIN_SECONDS, SECONDS);
    }
    networks.forEach(Network::close);
    background.shutdownNow();
  }

  /** Deals connections out to the loops, which Netty's own acceptor does only within one group. */
  @SuppressWarnings("FutureReturnValueIgnored") // A channel that fails is closed.
  private final class Acceptor extends ChannelInboundHandlerAdapter {
    private int turn;

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      Channel channel = (Channel) accepted;
      Worker worker = workers.get(Math.floorMod(turn++, workers.size()));
      channel
          .config()
          .setOptions(
              Map.of(
                  ChannelOption.TCP_NODELAY,
                  true,
                  ChannelOption.SO_KEEPALIVE,
                  true,
                  ChannelOption.ALLOW_HALF_CLOSURE,
                  true));
      channel
          .pipeline()
          .addLast(
              new ChannelInitializer<>() {
                @Override
                protected void initChannel(Channel registered) {
                  admit(registered, worker);
                }
              });
      worker.loop.register(channel);
    }

    private void admit(Channel channel, Worker worker) {
      networks.get(0).secure(channel);
      if (channels.size() >= MAX_CONNECTIONS) {
        channel
            .writeAndFlush(
                Unpooled.wrappedBuffer(Replies.of(Mistake.of("max number of clients reached"))))
            .addListener(ChannelFutureListener.CLOSE);
      } else {
        channels.add(channel);

        channel
            .pipeline()
            .addLast(
                new Wire(
                    channel,
                    worker.sockets,
                    new Session(worker.backend, server, channel, requireNonNull(guard))));
      }
    }
  }
}
