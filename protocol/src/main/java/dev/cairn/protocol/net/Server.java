package dev.cairn.protocol.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import java.io.IOException;

/**
 * A node's one port. Connections from other nodes move to event loops and a memory budget of their
 * own, so that Raft and clients cannot starve each other.
 */
public final class Server implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 10_000;

  private final Services services;
  private final Network clients;
  private final Network peers;
  private final Budget clientBudget;
  private final Budget peerBudget;
  private final ChannelGroup channels;

  /**
   * Starts listening.
   *
   * @param budgetBytes the memory for clients' calls, and again for nodes' calls; raised, if need
   *     be, to hold one largest frame
   */
  public Server(
      Address address, Services services, Network clients, Network peers, long budgetBytes)
      throws IOException {
    this.services = services;
    this.clients = clients;
    this.peers = peers;
    long limitBytes = Math.max(budgetBytes, Frames.MAX_PAYLOAD_BYTES + (4 << 20));
    this.clientBudget = new Budget(limitBytes);
    this.peerBudget = new Budget(limitBytes);
    this.channels = new DefaultChannelGroup(clients.loop(), true);
    channels.add(
        clients.listen(address, "--listen", server -> server.childHandler(new Acceptor())));
  }

  private final class Acceptor extends ChannelInitializer<Channel> {
    @Override
    protected void initChannel(Channel channel) {
      if (channels.size() > MAX_CONNECTIONS) {
        var _ = channel.close();
      } else {
        channels.add(channel);
        clients.secure(channel);
        channel.pipeline().addLast(new Session(channel, Server.this));
      }
    }
  }

  Services services() {
    return services;
  }

  EventLoop peerLoop() {
    return peers.loop();
  }

  Budget budget(boolean forNode) {
    return forNode ? peerBudget : clientBudget;
  }

  @Override
  public void close() {
    channels.close().awaitUninterruptibly();
  }
}
