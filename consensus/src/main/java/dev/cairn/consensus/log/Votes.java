package dev.cairn.consensus.log;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftMetaStorageOptions;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.util.List;

/** One group's term and vote. JRaft changes them under its node lock; anyone may read the term. */
public final class Votes implements RaftMetaStorage {
  private record Vote(@Tag(1) long term, @Tag(2) String candidate) {}

  private static final MessageType<Vote> TYPE = MessageType.of(Vote.class);

  private final SharedLog log;
  private final Change.Shelf shelf;
  private volatile Vote vote;

  Votes(SharedLog log, int group) {
    this.log = log;
    this.shelf = Change.Kind.VOTE.of(group);
    byte[] stored = log.get(shelf, 0);
    this.vote = TYPE.decode(stored == null ? none(0) : stored);
  }

  /** What is stored for a term in which no vote has been given. */
  static byte[] none(long term) {
    return TYPE.encode(new Vote(term, PeerId.emptyPeer().toString()));
  }

  @Override
  public long getTerm() {
    return vote.term;
  }

  @Override
  public PeerId getVotedFor() {
    return PeerId.parsePeer(vote.candidate);
  }

  @Override
  public boolean setTerm(long term) {
    return setTermAndVotedFor(term, getVotedFor());
  }

  @Override
  public boolean setVotedFor(PeerId candidate) {
    return setTermAndVotedFor(getTerm(), candidate);
  }

  @Override
  public boolean setTermAndVotedFor(long term, PeerId candidate) {
    vote = new Vote(term, candidate.toString());
    return log.write(List.of(shelf.put(0, TYPE.encode(vote))));
  }

  @Override
  public boolean init(RaftMetaStorageOptions options) {
    return true;
  }

  @Override
  public void shutdown() {}
}
