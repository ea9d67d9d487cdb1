package dev.cairn.protocol.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.cairn.protocol.key.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.protostuff.Tag;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServerTest {
  private record Blob(@Tag(1) byte[] bytes) {}

  private static final Method<Blob, Blob> ECHO = Method.of(20, Blob.class, Blob.class);
  private static final Method<Blob, Blob> HOLD = Method.of(21, Blob.class, Blob.class);
  private static final Method<Blob, Blob> FOR_NODES = Method.of(100, Blob.class, Blob.class);
  private static final Blob SMALL = new Blob(new byte[] {1, 2, 3});

  private final Network network = new Network("test", 1);
  private volatile AtomicInteger refusing;
  private final Services services =
      new Services((hello, subject) ->
          refusing != null && refusing.incrementAndGet() > 0
              ? CompletableFuture.failedFuture(new CallException(Fault.UNAVAILABLE, "not yet"))
              : Gate.OPEN.admit(hello, subject));
  private final CompletableFuture<Blob> held = new CompletableFuture<>();
  private final Address address;
  private final Server server;
  private final Link link;

  ServerTest() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = new Address("127.0.0.1", free.getLocalPort());
    }
    services.identify("ours", 1);
    services.register(ECHO, CompletableFuture::completedFuture);
    services.register(FOR_NODES, CompletableFuture::completedFuture);
    services.register(HOLD, _ -> held);
    server = new Server(address, services, network, network, 0);
    link = new Link(network, address, Hello.fromClient("ours"));
  }

  @AfterEach
  @AfterProperty
  void stop() {
    server.close();
    network.close();
  }

  @Property(seed = "1", tries = 200)
  void aBrokenFrameClosesOnlyItsConnection(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] frame = bytes(Frames.frame(ECHO.id(), 1, ECHO.request().encode(SMALL)));
    // Anywhere but in the length, which could leave the frame merely unfinished.
    frame[random.nextInt(4, frame.length)] ^= (byte) (1 << random.nextInt(8));

    assertThat(answerTo(greeting(), frame)).isEmpty();
    assertThat(link.call(ECHO, SMALL, 5_000).join().bytes()).isEqualTo(SMALL.bytes());
  }

  @Property(seed = "2", tries = 200)
  void arbitraryBytesGetNoAnswer(@ForAll @Size(min = 13, max = 200) byte[] bytes)
      throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(bytes);
      socket.shutdownOutput();
      assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }
    assertThat(link.call(ECHO, SMALL, 5_000).join().bytes()).isEqualTo(SMALL.bytes());
  }

  @Test
  void aFrameThatClaimsAHugeLengthIsNotWaitedFor() throws IOException {
    byte[] header = ByteBuffer.allocate(Frames.HEADER_BYTES).putInt(Integer.MAX_VALUE).array();
    assertThat(answerTo(greeting(), header)).isEmpty();
  }

  @Test
  void refusesCallersThatMeanAnotherClusterOrNode() {
    assertThat(
            failure(new Link(network, address, Hello.fromClient("theirs")).call(ECHO, SMALL, 5_000))
                .fault())
        .isEqualTo(Fault.STRANGER);
    assertThat(
            failure(
                new Link(network, address, Hello.fromNode("ours", 2, 3)).call(ECHO, SMALL, 5_000)))
        .hasMessageContaining("it is node 1, not node 2");
  }

  @Test
  void refusesANewerProtocolByItsNumber() {
    Link newer = new Link(network, address, new Hello(2, "", 0, 0, "", null));

    assertThat(failure(newer.call(ECHO, SMALL, 5_000)))
        .hasMessageContaining("it speaks protocol 1, not 2");
  }

  @Test
  void keepsNodesCallsFromClients() {
    assertThat(failure(link.call(FOR_NODES, SMALL, 5_000)).fault()).isEqualTo(Fault.INVALID);
    Link node = new Link(network, address, Hello.fromNode("ours", 1, 2));
    assertThat(node.call(FOR_NODES, SMALL, 5_000).join().bytes()).isEqualTo(SMALL.bytes());
  }

  @Test
  void refusesAnOversizedRequestByName() {
    Blob large = new Blob(new byte[Limits.MAX_REQUEST_BYTES]);
    assertThat(failure(link.call(ECHO, large, 20_000))).hasMessageContaining("limit is 32 MiB");
    assertThat(link.call(ECHO, SMALL, 5_000).join().bytes()).isEqualTo(SMALL.bytes());
  }

  @Test
  void answersBusyWhileItsMemoryIsTakenAndServesAgainAfterwards() {
    Blob large = new Blob(new byte[25 << 20]);
    CompletableFuture<Blob> first = link.call(HOLD, large, 20_000);
    assertThat(failure(link.call(ECHO, large, 20_000)).fault()).isEqualTo(Fault.BUSY);

    held.complete(SMALL);
    first.join();
    assertThat(link.call(ECHO, large, 20_000).join().bytes()).hasSameSizeAs(large.bytes());
  }

  @Test
  void tellsACallThatMayHaveRunFromOneThatWasNeverSent() {
    assertThat(failure(link.call(HOLD, SMALL, 2_000)).fault()).isEqualTo(Fault.UNKNOWN);
    server.close();
    Link fresh = new Link(network, address, Hello.anonymous());
    assertThat(failure(fresh.call(ECHO, SMALL, 5_000)).fault()).isEqualTo(Fault.UNREACHABLE);
  }

  private static CallException failure(CompletableFuture<?> call) {
    return CallException.from(catchThrowableOfType(CompletionException.class, call::join));
  }

  /** All that the server sends after its welcome, until it closes the connection itself. */
  private byte[] answerTo(byte[] greeting, byte[] frame) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(greeting);
      assertThat(socket.getInputStream().readNBytes(Frames.HEADER_BYTES))
          .hasSize(Frames.HEADER_BYTES);
      socket.getOutputStream().write(frame);
      return socket.getInputStream().readAllBytes();
    }
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket(address.host(), address.port());
    socket.setSoTimeout(8_000);
    return socket;
  }

  private static byte[] greeting() {
    return bytes(
        Frames.frame(Hello.METHOD.id(), 0, Hello.METHOD.request().encode(Hello.anonymous())));
  }

  private static byte[] bytes(ByteBuf frame) {
    byte[] bytes = ByteBufUtil.getBytes(frame);
    frame.release();
    return bytes;
  }

  @Test
  void aNodeThatRefusesIsNotDialledForEveryCall() {
    AtomicInteger greetings = new AtomicInteger();
    refusing = greetings;
    long startNanos = System.nanoTime();
    for (int i = 0; i < 200; i++) {
      assertThat(failure(link.call(ECHO, SMALL, 5_000))).hasMessageContaining("not yet");
    }
    assertThat(greetings.get())
        .isLessThanOrEqualTo(1 + (int) NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 50);
    refusing = null;
    await().ignoreExceptions().until(() -> link.call(ECHO, SMALL, 5_000).join() != null);
  }
}
