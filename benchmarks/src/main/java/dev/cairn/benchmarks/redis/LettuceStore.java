package dev.cairn.benchmarks.redis;

import dev.cairn.cli.bench.Store;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.unit.Answer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.util.concurrent.CompletionStage;

/** A server of the Redis protocol, through Lettuce's asynchronous commands on one connection. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the answer.
public final class LettuceStore implements Store {
  /** Lettuce alone makes a system call for each command. */
  private static final class FewerFlushes implements NettyCustomizer {
    @Override
    public void afterChannelInitialized(Channel channel) {
      channel.pipeline().addFirst(new FlushConsolidationHandler(256, true));
    }
  }

  private final RedisClient client;
  private final RedisAsyncCommands<byte[], byte[]> commands;
  private final int replicas;

  /** With replicas, each write is followed by a WAIT for so many. */
  public LettuceStore(Address server, int replicas) {
    this.client =
        RedisClient.create(
            ClientResources.builder().nettyCustomizer(new FewerFlushes()).build(),
            "redis://" + server);
    this.commands = client.connect(ByteArrayCodec.INSTANCE).async();
    this.replicas = replicas;
  }

  @Override
  public void get(byte[] key, Answer answer) {
    commands.get(key).whenComplete(answer::accept);
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    CompletionStage<?> written = commands.set(key, value);
    CompletionStage<?> safe =
        replicas == 0
            ? written
            : written.thenCompose(_ -> commands.waitForReplication(replicas, 0));
    safe.whenComplete((_, error) -> answer.accept(null, error));
  }

  @Override
  public void close() {
    client.shutdown();
    client.getResources().shutdown();
  }
}
