package dev.cairn.consensus.snapshot;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.google.protobuf.Message;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A snapshot as JRaft reads it: metadata, and no files. */
abstract class MetaReader extends SnapshotReader {
  private final SnapshotMeta meta;

  MetaReader(SnapshotMeta meta) {
    this.meta = meta;
  }

  @Override
  public final SnapshotMeta load() {
    return meta;
  }

  @Override
  public final String getPath() {
    return "";
  }

  @Override
  public final Set<String> listFiles() {
    return Set.of();
  }

  @Override
  public final @Nullable Message getFileMeta(String fileName) {
    return null;
  }

  @Override
  public final boolean init(Void unused) {
    return true;
  }

  @Override
  public final void shutdown() {}
}
