package dev.cairn.consensus.snapshot;

import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.peer.Transport;
import dev.cairn.protocol.net.CallException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches an offered snapshot into a sink, on the thread that JRaft makes wait for it. */
final class Download extends SnapshotCopier {
  private static final Logger LOG = LoggerFactory.getLogger(Download.class);
  private static final long PIECE_TIMEOUT_MILLIS = 30_000;

  private final Transport transport;
  private final Throttle throttle;
  private final StateMachine<?, ?> machine;
  private final Snapshots.Offered offered;
  private volatile boolean cancelled;
  private volatile @Nullable CompletableFuture<Exports.Piece> fetching;
  private volatile @Nullable SnapshotReader reader;
  private boolean started;

  Download(
      Transport transport,
      Throttle throttle,
      StateMachine<?, ?> machine,
      Snapshots.Offered offered) {
    this.transport = transport;
    this.throttle = throttle;
    this.machine = machine;
    this.offered = offered;
  }

  @Override
  public void start() {}

  /** A repeated install request joins the same download, and waits here for the first. */
  @Override
  public synchronized void join() {
    if (started) {
      return;
    }
    started = true;
    StateMachine.Sink sink = null;
    try {
      sink = machine.receive();
      fetchInto(sink);
      reader = new Received(offered.meta(), sink);
    } catch (RuntimeException e) {
      if (sink != null) {
        sink.close();
      }
      String reason = CallException.from(e).getMessage();
      LOG.warn(
          "A snapshot from node {} did not arrive, and will be sent again ({})",
          offered.node(),
          reason);
      setError(RaftError.EAGAIN, "%s", reason); // EIO would stop the replica for good.
    }
  }

  /** The sender reads the next piece while this one is written. */
  private void fetchInto(StateMachine.Sink sink) {
    int number = 0;
    for (byte[] bytes = fetch(number).join().bytes(); bytes != null; ) {
      throttle.take(bytes.length);
      CompletableFuture<Exports.Piece> next = fetch(++number);
      sink.write(bytes);
      bytes = next.join().bytes();
    }
  }

  private CompletableFuture<Exports.Piece> fetch(int number) {
    CompletableFuture<Exports.Piece> piece =
        transport.call(
            offered.node(),
            Transport.Traffic.SNAPSHOTS,
            Exports.FETCH,
            new Exports.Fetch(offered.offer(), number),
            PIECE_TIMEOUT_MILLIS);
    fetching = piece;
    if (cancelled) {
      piece.cancel(false);
    }
    return piece;
  }

  @Override
  public void cancel() {
    cancelled = true;
    CompletableFuture<Exports.Piece> piece = fetching;
    if (piece != null) {
      piece.cancel(false);
    }
  }

  @Override
  public @Nullable SnapshotReader getReader() {
    return reader;
  }

  @Override
  public void close() {}
}
