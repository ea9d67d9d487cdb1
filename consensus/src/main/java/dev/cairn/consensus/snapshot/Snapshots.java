package dev.cairn.consensus.snapshot;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.option.SnapshotCopierOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.SnapshotThrottle;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.peer.Transport;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One group's snapshots. A snapshot at index S only records that the state machine has durably
 * applied S. A replica that needs it is sent the current state, at some index A ≥ S, is told that
 * it has S, and skips the entries up to A as they arrive. Thread-safe.
 */
public final class Snapshots implements SnapshotStorage {
  /** What the URI in an install request stands for. */
  record Offered(int node, long offer, SnapshotMeta meta) {
    String toUri() {
      return node + "/" + offer + "/" + HexFormat.of().formatHex(meta.toByteArray());
    }

    static Offered parse(String uri) throws InvalidProtocolBufferException {
      String[] parts = uri.split("/", 3);
      return new Offered(
          Integer.parseInt(parts[0]),
          Long.parseLong(parts[1]),
          SnapshotMeta.parseFrom(HexFormat.of().parseHex(parts[2])));
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

  private final int self;
  private final int group;
  private final StateMachine<?, ?> machine;
  private final SharedLog log;
  private final Exports exports;
  private final Transport transport;
  private final Throttle throttle;
  private volatile @Nullable SnapshotMeta saved;

  public Snapshots(
      int self,
      int group,
      StateMachine<?, ?> machine,
      SharedLog log,
      Exports exports,
      Transport transport,
      Throttle throttle) {
    this.self = self;
    this.group = group;
    this.machine = machine;
    this.log = log;
    this.exports = exports;
    this.transport = transport;
    this.throttle = throttle;
    SnapshotMeta meta = log.snapshot(group);
    if (meta != null && machine.appliedIndex() < meta.getLastIncludedIndex()) {
      throw new DiskException(
          "the data of group " + group + " is damaged: it is older than its log allows");
    }
    this.saved = meta;
  }

  /** Installs a downloaded snapshot. For the saved one there is nothing to do. */
  public boolean load(SnapshotReader reader) {
    if (!(reader instanceof Received received)) {
      return true;
    }
    try (received) {
      received.sink.install();
      LOG.info("Group {} caught up by snapshot, to index {}", group, machine.appliedIndex());
      return save(received.load());
    }
  }

  /** The index of the latest snapshot, or 0. */
  public long savedIndex() {
    SnapshotMeta meta = saved;
    return meta == null ? 0 : meta.getLastIncludedIndex();
  }

  private boolean save(SnapshotMeta meta) {
    saved = meta;
    return log.saveSnapshot(group, meta);
  }

  @Override
  public SnapshotWriter create() {
    return new MetaWriter(this::save);
  }

  @Override
  public @Nullable SnapshotReader open() {
    SnapshotMeta meta = saved;
    return meta == null
        ? null
        : new MetaReader(meta) {
          private final long offer = exports.offer(machine);

          @Override
          public String generateURIForCopy() {
            return new Offered(self, offer, meta).toUri();
          }

          @Override
          public void close() {
            exports.withdraw(offer);
          }
        };
  }

  @Override
  public @Nullable SnapshotCopier startToCopyFrom(String uri, SnapshotCopierOptions options) {
    try {
      return new Download(transport, throttle, machine, Offered.parse(uri));
    } catch (InvalidProtocolBufferException e) {
      return null;
    }
  }

  @Override
  public SnapshotReader copyFrom(String uri, SnapshotCopierOptions options) {
    throw new UnsupportedOperationException("JRaft only calls startToCopyFrom");
  }

  @Override
  public boolean setFilterBeforeCopyRemote() {
    return false;
  }

  @Override
  public void setSnapshotThrottle(SnapshotThrottle throttle) {}

  @Override
  public boolean init(Void unused) {
    return true;
  }

  @Override
  public void shutdown() {}
}
