package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.google.protobuf.Message;
import dev.cairn.consensus.log.Tenancy;

/** Answers requests for votes. Around a change of voters, JRaft alone may never elect anyone. */
record Elector(NodeImpl node, LogStorage entries, Tenancy log) {

  /** Blocks. */
  Message answer(RequestVoteRequest asked) {
    LogId theirs = new LogId(asked.getLastLogIndex(), asked.getLastLogTerm());
    RequestVoteRequest request =
        isEnoughForALeaver(theirs)
            ? asked.toBuilder().setLastLogTerm(Long.MAX_VALUE).build()
            : asked;
    if (!request.getPreVote()) {
      return node.handleRequestVoteRequest(request);
    }
    Message answer = node.handlePreVoteRequest(request);
    if (!(answer instanceof RequestVoteResponse response)) {
      return answer;
    }
    // JRaft has a leader grant one if any follower was slow of late, such as the very one that
    // asks.
    boolean granted =
        !node.isLeader()
            && (response.getGranted()
                || (request.getTerm() >= response.getTerm()
                    && isUnknownButAhead(request.getServerId(), theirs)));
    return response.toBuilder().setGranted(granted).build();
  }

  /**
   * A replica whose log ends its membership cannot stand. If it got that entry before those that
   * stay, they still need its vote, which its longer log would deny them. Its log need only count
   * up to the joint entry: whatever was committed later is on a majority of the new voters, and a
   * candidate that has the joint entry needs such a majority too.
   */
  private boolean isEnoughForALeaver(LogId theirs) {
    return !node.getCurrentConf().contains(node.getServerId())
        && log.departureOf(node.getServerId())
            .filter(joint -> theirs.compareTo(joint) >= 0)
            .isPresent();
  }

  /**
   * JRaft refuses a pre-vote to a candidate that it does not know for a voter. A replica that is
   * blank, or missed a change of voters, would so keep out those that can bring it up to date.
   */
  private boolean isUnknownButAhead(String candidate, LogId theirs) {
    if (node.getCurrentConf().contains(PeerId.parsePeer(candidate))) {
      return false;
    }
    long lastIndex = entries.getLastLogIndex();
    LogEntry last = entries.getEntry(lastIndex);
    return last == null ? theirs.getIndex() > lastIndex : theirs.compareTo(last.getId()) > 0;
  }
}
