package dev.cairn.pd.driver;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.protocol.wire.MessageType;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The records as their Raft group sees them. They are small, so one file holds them whole. */
final class RecordsMachine implements StateMachine<Change, Records> {
  private final DurableFile<Records> file;
  private volatile Records records;

  RecordsMachine(DurableFile<Records> file) {
    this.file = file;
    this.records = file.read().orElseThrow(() -> new DiskException(file.path() + " is missing"));
  }

  Records records() {
    return records;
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
    records = change.applyTo(records).at(index);
    return records;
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
        received = Records.TYPE.decode(piece);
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
