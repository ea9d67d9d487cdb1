package dev.cairn.consensus.snapshot;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.Message;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A snapshot as JRaft writes it: metadata, and no files. */
final class MetaWriter extends SnapshotWriter {
  private final Predicate<SnapshotMeta> save;

  MetaWriter(Predicate<SnapshotMeta> save) {
    this.save = save;
  }

  @Override
  public boolean saveMeta(SnapshotMeta meta) {
    return save.test(meta);
  }

  @Override
  public boolean addFile(String fileName, Message fileMeta) {
    return false;
  }

  @Override
  public boolean removeFile(String fileName) {
    return false;
  }

  @Override
  public String getPath() {
    return "";
  }

  @Override
  public Set<String> listFiles() {
    return Set.of();
  }

  @Override
  public @Nullable Message getFileMeta(String fileName) {
    return null;
  }

  @Override
  public boolean init(Void unused) {
    return true;
  }

  @Override
  public void shutdown() {}

  @Override
  public void close(boolean keepDataOnError) {}

  @Override
  public void close() {}
}
