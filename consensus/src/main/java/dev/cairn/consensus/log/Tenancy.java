package dev.cairn.consensus.log;

import static java.util.stream.Collectors.toCollection;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import dev.cairn.consensus.StateMachine;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One group's part of the shared log as a whole, which is changed only while no replica runs on it.
 * It belongs to one replica number, so a later replica of the group on this node never inherits
 * entries or votes.
 */
public record Tenancy(SharedLog log, int group) {
  /** The term of the snapshot that every group starts from. */
  public static final long FIRST_TERM = 1;

  public boolean belongsTo(int replicaNumber) {
    return Arrays.equals(log.get(Change.Kind.OWNER.of(group), 0), bytes(replicaNumber));
  }

  /**
   * Replaces all that is there with the empty log of a replica, atomically.
   *
   * @param index what its data has applied, which becomes its snapshot; 0 if it has no data
   */
  public void grantTo(int replicaNumber, long index, List<String> peers) {
    List<Change> changes = deletions();
    changes.add(Change.Kind.OWNER.of(group).put(0, bytes(replicaNumber)));
    if (index > 0) {
      SnapshotMeta meta =
          SnapshotMeta.newBuilder()
              .setLastIncludedIndex(index)
              .setLastIncludedTerm(FIRST_TERM)
              .addAllPeers(peers)
              .build();
      changes.add(Change.Kind.SNAPSHOT.of(group).put(0, meta.toByteArray()));
      changes.add(Change.Kind.FIRST_INDEX.of(group).put(0, bytes(index + 1)));
      changes.add(Change.Kind.VOTE.of(group).put(0, Votes.none(FIRST_TERM)));
    }
    write(changes);
  }

  /** Deletes it all. */
  public void end() {
    write(deletions());
  }

  /** Frees the space of what was deleted. */
  public void compact() {
    log.compact();
  }

  /**
   * The joint entry by which a peer left, if the log also holds the entry that ended that change.
   */
  public Optional<LogId> departureOf(PeerId peer) {
    GroupLog entries = entries();
    LogEntry last = entries.configurationAtOrBefore(Long.MAX_VALUE);
    if (last == null || isJoint(last) || last.getPeers().contains(peer)) {
      return Optional.empty();
    }
    return Optional.ofNullable(entries.configurationAtOrBefore(last.getId().getIndex() - 1))
        .filter(joint ->
            isJoint(joint)
                && joint.getOldPeers().contains(peer)
                && joint.getId().getTerm() == last.getId().getTerm())
        .map(LogEntry::getId);
  }

  private static boolean isJoint(LogEntry configuration) {
    return configuration.getOldPeers() != null && !configuration.getOldPeers().isEmpty();
  }

  /** Applies every entry that the state lacks, committed or not. For a group that is lost. */
  public <C> void replayInto(StateMachine<C, ?> machine) {
    GroupLog entries = entries();
    for (long index = machine.appliedIndex() + 1; ; index++) {
      LogEntry entry = entries.getEntry(index);
      if (entry == null) {
        return;
      } else if (entry.getType() == EntryType.ENTRY_TYPE_DATA && entry.getData().hasRemaining()) {
        machine.applyEncoded(index, entry.getData());
      }
    }
  }

  static byte[] bytes(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  private GroupLog entries() {
    return new GroupLog(log, group, () -> {});
  }

  private List<Change> deletions() {
    return Stream.of(Change.Kind.values())
        .<Change>map(kind -> kind.of(group).delete(0, Long.MAX_VALUE))
        .collect(toCollection(ArrayList::new));
  }

  private void write(List<Change> changes) {
    if (!log.write(changes)) {
      throw new IllegalStateException("the log of group " + group + " cannot be written");
    }
  }
}
