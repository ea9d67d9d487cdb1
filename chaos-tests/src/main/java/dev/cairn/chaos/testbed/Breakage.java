package dev.cairn.chaos.testbed;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.cairn.cli.terminal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.StubMethod;

/** Bugs to plant, to show that the harness finds them. Each replaces the body of one method. */
public enum Breakage {
  NO_FSYNC("dev.cairn.consensus.log.Segment", "sync"),
  UNPROVEN_READS("dev.cairn.consensus.raft.Replica", "confirmLeadership"),
  NO_RETRY_TABLE("dev.cairn.store.command.Retries", "recall"),
  STALE_CACHE("dev.cairn.store.mdb.Mdb", "refresh"),
  STALE_COPIES("dev.cairn.protocol.data.Advice", "staleMillis");

  private final String type;
  private final String method;

  Breakage(String type, String method) {
    this.type = type;
    this.method = method;
  }

  /** Writes the broken class to a directory, which is to come first on a node's class path. */
  void plant(Path directory) throws IOException {
    try {
      Class<?> sound = Class.forName(type, false, getClass().getClassLoader());
      if (Stream.of(sound.getDeclaredMethods())
          .noneMatch(declared -> declared.getName().equals(method))) {
        throw new NoSuchMethodException(method);
      }
      try (var broken =
          new ByteBuddy().redefine(sound).method(named(method)).intercept(body()).make()) {
        broken.saveIn(Files.createDirectories(directory).toFile());
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(this + " no longer fits the code", e);
    }
  }

  private Implementation body() throws NoSuchMethodException {
    return switch (this) {
      case UNPROVEN_READS ->
          MethodCall.invoke(CompletableFuture.class.getMethod("completedFuture", Object.class))
              .with(true);
      case NO_RETRY_TABLE -> FixedValue.value(true);
      case STALE_COPIES -> FixedValue.value(1_000L);
      case NO_FSYNC, STALE_CACHE -> StubMethod.INSTANCE;
    };
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
