package dev.cairn.protocol.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** The calling end of one TCP connection, from connecting until it breaks. Owned by its loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class Connection extends Frames {
  private static final int HANDSHAKE_MILLIS = 3_000;
  private static final int TIMEOUT_CHECK_MILLIS = 50;
  private static final long MAX_UNSENT_BYTES = 2L * MAX_PAYLOAD_BYTES;

  /** A host that vanishes sends no reset, so a connection this long without a reply is dropped. */
  private static final long DEAD_NANOS = SECONDS.toNanos(5);

  /** Many callers that each retry at their own pace would keep a starting node from starting. */
  private static final long REDIAL_NANOS = MILLISECONDS.toNanos(50);

  private final EventLoop loop;
  private final Address address;
  private final @Nullable Tls tls;
  private final Queue<Call<?>> waiting = new ArrayDeque<>();
  private final Map<Integer, Call<?>> sent = new HashMap<>();
  private @Nullable Channel channel;
  private boolean greeted;
  private boolean broken;
  private boolean checkScheduled;
  private boolean silent;
  private long silentSinceNanos;
  private @Nullable CallException refusal;
  private long refusedNanos;

  Connection(EventLoop loop, Address address, @Nullable Tls tls) {
    this.tls = tls;
    this.loop = loop;
    this.address = address;
  }

  /** Whether it has ended, and another may be tried. */
  boolean isSpent() {
    return broken && (refusal == null || System.nanoTime() - refusedNanos > REDIAL_NANOS);
  }

  void open(Network network, Hello hello) {
    network.resolve(address).thenAcceptAsync(target -> connect(network, target, hello), loop);
  }

  void start(Call<?> call) {
    if (greeted) {
      write(call);
    } else if (refusal != null) {
      call.fail(refusal);
    } else {
      waiting.add(call);
      watchDeadlines();
    }
  }

  /** Ends the connection. Calls not yet written fail with {@code fault}. */
  void breakOff(Fault fault, String reason) {
    CallException failure = failure(fault, reason);
    if (!broken && !greeted) {
      refusal = failure;
      refusedNanos = System.nanoTime();
    }
    broken = true;
    if (channel != null) {
      channel.close();
    }
    for (Call<?> call = waiting.poll(); call != null; call = waiting.poll()) {
      call.fail(failure);
    }
    List<Call<?>> unanswered = List.copyOf(sent.values());
    sent.clear();
    unanswered.forEach(call -> call.abandon(failure));
  }

  private CallException failure(Fault fault, String reason) {
    return new CallException(fault, address + ": " + reason);
  }

  private void connect(Network network, InetSocketAddress target, Hello hello) {
    if (broken || target.isUnresolved()) {
      breakOff(Fault.UNREACHABLE, "unknown host");
      return;
    }
    ChannelFuture connecting =
        network
            .client(loop)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, HANDSHAKE_MILLIS)
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel fresh) {
                    if (tls != null) {
                      fresh.pipeline().addLast(tls.dial(fresh, address));
                    }
                    fresh.pipeline().addLast(Connection.this);
                  }
                })
            .connect(target);
    channel = connecting.channel();
    connecting.addListener(done -> {
      if (!done.isSuccess()) {
        breakOff(Fault.UNREACHABLE, "cannot connect");
      } else if (tls == null) {
        greet(hello);
      } else {
        greetOnceProved(connecting.channel(), hello);
      }
    });
  }

  /** A greeting may hold a password, which a mere user of the same CA must not be sent. */
  private void greetOnceProved(Channel secured, Hello hello) {
    SslHandler handler = secured.pipeline().get(SslHandler.class);
    handler.setHandshakeTimeoutMillis(HANDSHAKE_MILLIS);
    handler
        .handshakeFuture()
        .addListener(done -> {
          Subject subject = done.isSuccess() ? Subject.behind(secured) : null;
          if (subject == null) {
            breakOff(Fault.UNREACHABLE, silenceAfter(done.cause()));
          } else if (subject.isNode()) {
            greet(hello);
          } else {
            breakOff(Fault.UNREACHABLE, "its certificate is not a node's");
          }
        });
  }

  /** Words for a connection that ended before its welcome. */
  private String silenceAfter(@Nullable Throwable error) {
    Throwable cause = error instanceof DecoderException ? error.getCause() : error;
    return cause instanceof SSLHandshakeException
        ? "TLS failed: " + cause.getMessage()
        : "no Cairn node answers" + (tls == null ? ", or it needs TLS" : " with TLS");
  }

  private void greet(Hello hello) {
    Call<Method.None> call = Call.of(Hello.METHOD, 0, hello, HANDSHAKE_MILLIS);
    call.result()
        .whenComplete((_, error) -> {
          if (error == null) {
            greeted = true;
            while (!waiting.isEmpty()) {
              write(waiting.remove());
            }
          } else if (CallException.from(error).fault() == Fault.UNKNOWN) {
            breakOff(Fault.UNAVAILABLE, "no answer to the greeting");
          } else {
            breakOff(CallException.from(error).fault(), CallException.from(error).getMessage());
          }
        });
    write(call);
  }

  private void write(Call<?> call) {
    Channel open = requireNonNull(channel);
    if (open.bytesBeforeWritable() > MAX_UNSENT_BYTES) {
      call.fail(new CallException(Fault.BUSY, address + " is not reading"));
    } else {
      if (!silent) {
        silent = true;
        silentSinceNanos = System.nanoTime();
      }
      sent.put(call.id(), call);
      send(open, call.frame());
      watchDeadlines();
    }
  }

  /** One timer serves every call, and none runs while the connection is idle. */
  private void watchDeadlines() {
    if (!checkScheduled) {
      checkScheduled = true;
      loop.schedule(this::expireCalls, TIMEOUT_CHECK_MILLIS, MILLISECONDS);
    }
  }

  private void expireCalls() {
    checkScheduled = false;
    removeOverdue(waiting).forEach(call -> call.fail(failure(Fault.UNAVAILABLE, "no answer")));
    List<Call<?>> overdue = removeOverdue(sent.values());
    overdue.forEach(call -> call.abandon(failure(Fault.UNAVAILABLE, "no answer")));
    if (!overdue.isEmpty() && silent && System.nanoTime() - silentSinceNanos > DEAD_NANOS) {
      breakOff(Fault.UNAVAILABLE, "no answer");
    }
    if (!waiting.isEmpty() || !sent.isEmpty()) {
      watchDeadlines();
    }
  }

  private static List<Call<?>> removeOverdue(Collection<Call<?>> calls) {
    long now = System.nanoTime();
    List<Call<?>> overdue = new ArrayList<>();
    calls.removeIf(call -> now - call.deadlineNanos() >= 0 && overdue.add(call));
    return overdue;
  }

  @Override
  boolean admit(int callId, int payloadBytes) {
    silent = false;
    return sent.containsKey(callId);
  }

  @Override
  void onFrame(int kind, int callId, byte[] payload) {
    Call<?> call = sent.get(callId);
    if (call != null) {
      call.answer(kind, payload);
      sent.remove(callId);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    breakOff(Fault.UNREACHABLE, greeted ? "the connection closed" : silenceAfter(null));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    breakOff(Fault.UNREACHABLE, greeted ? "the connection broke" : silenceAfter(cause));
  }
}
