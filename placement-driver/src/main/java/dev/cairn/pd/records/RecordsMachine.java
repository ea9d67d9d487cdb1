package dev.cairn.pd.records;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.wire.MessageType;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The records as their Raft group sees them. They are small, so one file holds them whole. */
public final class RecordsMachine implements StateMachine<Change, Records> {
  private final DurableFile<Records> file;
  private volatile Records records;

  private RecordsMachine(Path path, Records records) {
    this.file = new DurableFile<>(path, Records.TYPE);
    this.records = records;
  }

  /** The records in a file, if there is one. */
  public static Optional<RecordsMachine> open(Path path) {
    return new DurableFile<>(path, Records.TYPE)
        .read()
        .map(records -> new RecordsMachine(path, records));
  }

  /** Records that the file is given by {@link #persist}. */
  public static RecordsMachine of(Path path, Records records) {
    return new RecordsMachine(path, records);
  }

  /** A member that waits for its first snapshot. */
  public static RecordsMachine blank(Path path, ClusterMap map) {
    return of(path, Records.blank(map));
  }

  public Records records() {
    return records;
  }

  /** Once the replica has stopped. */
  public void delete() {
    file.delete();
  }

  @Override
  public MessageType<Change> commandType() {
    return Change.TYPE;
  }

  @Override
  public long appliedIndex() {
    return records.appliedIndex();
  }

  @Override
  public Records apply(long index, Change change) {
    records = records.after(change, index);
    return records;
  }

  @Override
  public Members members() {
    return records.map().drivers();
  }

  @Override
  public Change enrol(Members next) {
    return new Change.Enrol(next);
  }

  @Override
  public void skipTo(long index) {
    records = records.at(Math.max(index, appliedIndex()));
  }

  @Override
  public synchronized void persist() {
    file.write(records);
  }

  @Override
  public StateMachine.Source export() {
    Queue<byte[]> pieces = new ArrayDeque<>(List.of(Records.TYPE.encode(records)));
    return new StateMachine.Source() {
      @Override
      public byte @Nullable [] next() {
        return pieces.poll();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public StateMachine.Sink receive() {
    return new StateMachine.Sink() {
      private volatile @Nullable Records received;

      @Override
      public void write(byte[] piece) {
        Records sent = Records.TYPE.decode(piece);
        StateMachine.refuseIfOlder(sent.map().drivers(), members());
        received = sent;
      }

      @Override
      public void install() {
        records = requireNonNull(received);
        persist();
      }

      @Override
      public void close() {}
    };
  }
}
