package dev.cairn.consensus.snapshot;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import dev.cairn.consensus.StateMachine;
import org.jspecify.annotations.Nullable;

/** A snapshot that has been downloaded and waits to be installed. */
final class Received extends MetaReader {
  final StateMachine.Sink sink;

  Received(SnapshotMeta meta, StateMachine.Sink sink) {
    super(meta);
    this.sink = sink;
  }

  @Override
  public @Nullable String generateURIForCopy() {
    return null;
  }

  @Override
  public void close() {
    sink.close();
  }
}
