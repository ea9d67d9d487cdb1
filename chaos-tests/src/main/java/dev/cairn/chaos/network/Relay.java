package dev.cairn.chaos.network;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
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
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stands at the address that each node advertises, so that every connection passes through it. The
 * handshake tells it who is calling. Thread-safe; connections belong to its one thread.
 */
public final class Relay implements AutoCloseable {
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("relay", true), NioIoHandler.newFactory());
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final IntUnaryOperator nodeOfId;

  /** A relay that finds the node, counted from 0, behind the id in a handshake. */
  public Relay(IntUnaryOperator nodeOfId) {
    this.nodeOfId = nodeOfId;
  }

  /** Passes on to a node whatever connects to {@code front}. */
  public void open(int node, Address front, Address back) {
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
        .syncUninterruptibly();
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
    loop.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
  }

  private void connect(Channel caller, int node, Address back) {
    AtomicReference<@Nullable Integer> from = new AtomicReference<>();
    Pipe replies =
        new Pipe(
            caller,
            rules,
            bytes -> new Frame(node, requireNonNullElse(from.get(), Frame.CLIENT), bytes));
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .handler(replies)
            .connect(back.resolve());
    connecting.addListener(
        done -> {
          if (!done.isSuccess()) {
            var unused = caller.close();
            return;
          }
          Function<byte[], Frame> requests =
              bytes ->
                  new Frame(
                      requireNonNull(
                          from.updateAndGet(known -> known != null ? known : callerIn(bytes))),
                      node,
                      bytes);
          caller.pipeline().addLast(new Pipe(connecting.channel(), rules, requests));
          caller.config().setAutoRead(true);
        });
  }

  private int callerIn(byte[] greeting) {
    int id = MessageType.of(Hello.class).decode(new Frame(0, 0, greeting).payload()).callerNode();
    return id == 0 ? Frame.CLIENT : nodeOfId.applyAsInt(id);
  }
}
