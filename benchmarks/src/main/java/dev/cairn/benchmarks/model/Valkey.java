package dev.cairn.benchmarks.model;

import dev.cairn.cli.bench.Store;
import dev.cairn.cli.demo.Ports;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.io.IOException;
import java.nio.file.Path;

/** One Valkey process that keeps nothing on disk, through Lettuce's asynchronous commands. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the answer.
record Valkey(Process server, RedisClient client, RedisAsyncCommands<byte[], byte[]> commands)
    implements Store {
  private static final int CONNECT_TRIES = 50;

  /** Lettuce alone makes a system call for each command. */
  private static final class FewerFlushes implements NettyCustomizer {
    @Override
    public void afterChannelInitialized(Channel channel) {
      channel.pipeline().addFirst(new FlushConsolidationHandler(256, true));
    }
  }

  static Valkey start(Path directory) throws IOException, InterruptedException {
    int port = Ports.free(1).get(0);
    Process server =
        new ProcessBuilder(
                "valkey-server",
                "--bind",
                "127.0.0.1",
                "--port",
                Integer.toString(port),
                "--save",
                "",
                "--appendonly",
                "no")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("valkey.log").toFile())
            .start();
    RedisClient client =
        RedisClient.create(
            ClientResources.builder().nettyCustomizer(new FewerFlushes()).build(),
            "redis://127.0.0.1:" + port);
    for (int tries = 1; ; tries++) {
      try {
        return new Valkey(server, client, client.connect(ByteArrayCodec.INSTANCE).async());
      } catch (RedisConnectionException e) {
        if (tries == CONNECT_TRIES) {
          throw new IOException("Valkey has not started; its log is in " + directory, e);
        }
        Thread.sleep(100);
      }
    }
  }

  @Override
  public void get(byte[] key, Answer answer) {
    commands.get(key).whenComplete(answer::accept);
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    commands.set(key, value).whenComplete((status, error) -> answer.accept(null, error));
  }

  @Override
  public void close() {
    client.shutdown();
    client.getResources().shutdown();
    server.destroyForcibly().onExit().join();
  }
}
