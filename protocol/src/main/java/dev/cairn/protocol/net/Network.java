package dev.cairn.protocol.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.thread.Threads;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A set of event loops: epoll on Linux, NIO elsewhere. */
public final class Network implements AutoCloseable {
  private static final boolean EPOLL = Epoll.isAvailable();

  private final EventLoopGroup loops;

  /** They drive the loops, and run what may block. */
  private final ExecutorService pool;

  private final @Nullable Tls tls;

  public Network(String name, int threads) {
    this(name, threads, null);
  }

  /** One whose connections and ports all use TLS, if that is given. */
  public Network(String name, int threads, @Nullable Tls tls) {
    this.tls = tls;
    pool = Threads.elastic(name);
    loops = group(name, threads, pool);
  }

  /** One of the loops, in turn. */
  public Loop loop() {
    return (Loop) loops.next();
  }

  /** Puts TLS, if there is any, before the handlers of a connection that has been accepted. */
  public void secure(Channel accepted) {
    if (tls != null) {
      accepted.pipeline().addFirst(tls.accept(accepted));
    }
  }

  public @Nullable Tls tls() {
    return tls;
  }

  /** Looks a host up off the event loops, which a slow name server must not hold. */
  CompletableFuture<InetSocketAddress> resolve(Address address) {
    return CompletableFuture.supplyAsync(address::resolve, pool);
  }

  Bootstrap client(EventLoop loop) {
    return new Bootstrap()
        .group(loop)
        .channel(EPOLL ? EpollSocketChannel.class : NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.SO_KEEPALIVE, true);
  }

  /**
   * Opens a port.
   *
   * @param flag with which a user would choose another
   */
  public Channel listen(Address address, String flag, UnaryOperator<ServerBootstrap> handlers)
      throws IOException {
    InetSocketAddress local = address.resolve();
    if (local.isUnresolved()) {
      throw new IOException("cannot listen on " + address + ": unknown host");
    }
    ServerBootstrap server =
        new ServerBootstrap()
            .group(loops)
            .channel(EPOLL ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true);
    ChannelFuture bound = handlers.apply(server).bind(local).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      String reason = String.valueOf(bound.cause().getMessage()).replaceFirst(".*: ", "");
      throw new IOException(
          "cannot listen on " + address + ": " + reason + "; choose another with " + flag,
          bound.cause());
    }
    return bound.channel();
  }

  /** Closes every connection of these loops and waits for their threads. */
  @Override
  public void close() {
    loops.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
    pool.shutdown();
  }

  private static EventLoopGroup group(String name, int threads, Executor pool) {
    return new MultiThreadIoEventLoopGroup(
        threads,
        Threads.named(name + "-watch"),
        EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()) {
      @Override
      protected IoEventLoop newChild(Executor watcher, IoHandlerFactory io, Object... unused) {
        return new Loop(this, watcher, io, pool);
      }
    };
  }
}
