package dev.cairn.chaos.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.protocol.wire.MessageType;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stands at the address that each node advertises, so that every connection passes through it. The
 * handshake tells it who is calling. Thread-safe; connections belong to its one thread.
 */
public final class Relay implements AutoCloseable {
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(1, Threads.named("relay"), NioIoHandler.newFactory());
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final Map<Integer, Integer> nodesById = new ConcurrentHashMap<>();

  private final List<Channel> ports = new CopyOnWriteArrayList<>();
  private final Uplinks uplinks = new Uplinks();

  public Uplinks uplinks() {
    return uplinks;
  }

  /**
   * The node, counted from 0, of each id that has been called. A node keeps its address for life.
   */
  public Map<Integer, Integer> nodesById() {
    return Map.copyOf(nodesById);
  }

  /** Passes on to a node whatever connects to {@code front}. */
  public void open(int node, Address front, Address back) {
    ports.add(
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel caller) {
                    connect(caller, node, back);
                  }
                })
            .bind(front.resolve())
            .syncUninterruptibly()
            .channel());
  }

  /** Applies a rule until all are lifted. */
  public void impose(Rule rule) {
    rules.add(rule);
  }

  public void liftAll() {
    rules.clear();
  }

  @Override
  public void close() {
    ports.forEach(port -> port.close().awaitUninterruptibly());
    loop.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
  }

  private void connect(Channel caller, int node, Address back) {
    AtomicReference<@Nullable Hello> hello = new AtomicReference<>();
    Pipe replies =
        new Pipe(
            caller,
            rules,
            uplinks,
            bytes -> new Frame(node, callerOf(hello.get()), bytes, isUnit(hello.get())));
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .handler(replies)
            .connect(back.resolve());
    connecting.addListener(done -> {
      if (!done.isSuccess()) {
        var _ = caller.close();
        return;
      }
      Function<byte[], Frame> requests =
          bytes ->
              new Frame(
                  callerOf(hello.updateAndGet(known -> known != null ? known : read(bytes, node))),
                  node,
                  bytes,
                  isUnit(hello.get()));
      caller.pipeline().addLast(new Pipe(connecting.channel(), rules, uplinks, requests));
      caller.config().setAutoRead(true);
    });
  }

  private Hello read(byte[] greeting, int node) {
    Hello hello = MessageType.of(Hello.class).decode(new Frame(0, 0, greeting, false).payload());
    if (hello.targetNode() != 0) {
      nodesById.put(hello.targetNode(), node);
    }
    return hello;
  }

  private static boolean isUnit(@Nullable Hello hello) {
    return hello != null && !hello.callerUnit().isEmpty();
  }

  /** A node that has only just joined passes for a client, until another calls it. */
  private int callerOf(@Nullable Hello hello) {
    return hello == null ? Frame.CLIENT : nodesById.getOrDefault(hello.callerNode(), Frame.CLIENT);
  }
}
