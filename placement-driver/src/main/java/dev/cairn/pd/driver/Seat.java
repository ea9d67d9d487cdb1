package dev.cairn.pd.driver;

import dev.cairn.consensus.raft.Replica;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.pd.records.Change;
import dev.cairn.pd.records.Records;
import dev.cairn.pd.records.RecordsMachine;
import dev.cairn.protocol.cluster.ClusterMap;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's place in the placement driver's group, which it takes and leaves as the map says. */
public final class Seat {
  private static final Logger LOG = LoggerFactory.getLogger(Seat.class);

  private final Path file;
  private final Replicas replicas;
  private @Nullable RecordsMachine machine;
  private volatile @Nullable Member running;

  /** The records, and the replica that keeps them. */
  record Member(RecordsMachine machine, Replica<Change, Records> replica) {
    ClusterMap map() {
      return machine.records().map();
    }
  }

  public Seat(Path file, Replicas replicas) {
    this.file = file;
    this.replicas = replicas;
    this.machine = RecordsMachine.open(file).orElse(null);
  }

  /** Acts on a map that is on disk. Blocks, on one thread at a time. */
  public void follow(ClusterMap map) {
    int self = replicas.self();
    if (machine != null && map.drivers().expels(self, machine.members())) {
      LOG.info("Group {} has left this node, which deletes its replica", ClusterMap.DRIVER_GROUP);
      running = null;
      replicas.stop(ClusterMap.DRIVER_GROUP).end();
      machine.delete();
      machine = null;
    }
    if (machine == null && map.drivers().on(self).isPresent()) {
      machine = RecordsMachine.blank(file, map);
    }
    if (machine != null && running == null && machine.members().on(self).isPresent()) {
      running = new Member(machine, replicas.start(ClusterMap.DRIVER_GROUP, machine));
    }
  }

  /** The member here, if it leads. From any thread. */
  Optional<Member> leading() {
    return Optional.ofNullable(running).filter(member -> member.replica.isLeader());
  }
}
