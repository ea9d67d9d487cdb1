package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowResponse;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.cairn.consensus.lease.Lease;
import dev.cairn.consensus.lease.VoteGate;
import dev.cairn.consensus.peer.Transport;
import dev.cairn.protocol.net.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** One replica's requests to its peers, and the leader's half of the lease. Thread-safe. */
record Outbound(
    int group,
    Transport transport,
    Executor loop,
    Lease lease,
    VoteGate gate,
    Followers followers,
    Rests rests) {
  /** A follower this many entries behind may need its next ones read from disk. */
  private static final int FAR_BEHIND = 64;

  /** A follower that is sent more than this at once has nothing to gain from a rest. */
  private static final int RESTFUL_BYTES = 256 << 10;

  /**
   * Copies the request out before returning, since JRaft recycles its buffers, and never calls back
   * on the caller's stack, since JRaft records a request only after sending it.
   */
  void send(int node, Object request, InvokeCallback callback, long timeoutMillis)
      throws RemotingException {
    if (request instanceof AppendEntriesRequest append) {
      append(node, append, callback, timeoutMillis);
    } else if (request instanceof RequestVoteRequest vote) {
      boolean transfer = !vote.getPreVote() && gate.isTransfer(vote.getTerm());
      if (!gate.admit(vote.getTerm(), vote.getPreVote(), transfer)) {
        throw new RemotingException("this replica has promised not to campaign");
      }
      deliver(
          call(node, Envelope.VOTE, vote, transfer, timeoutMillis),
          RequestVoteResponse.parser(),
          callback);
    } else if (request instanceof TimeoutNowRequest invitation) {
      lease.giveUp(invitation.getTerm());
      deliver(
          call(node, Envelope.TIMEOUT_NOW, invitation, false, timeoutMillis),
          TimeoutNowResponse.parser(),
          callback);
    } else if (request instanceof InstallSnapshotRequest install) {
      deliver(
          call(node, Envelope.INSTALL, install, false, timeoutMillis),
          InstallSnapshotResponse.parser(),
          callback);
    } else {
      // JRaft would forward a follower's read.
      throw new RemotingException("only the leader reads");
    }
  }

  private void append(
      int node, AppendEntriesRequest request, InvokeCallback callback, long timeoutMillis) {
    long term = request.getTerm();
    long lastIndex = request.getPrevLogIndex() + request.getEntriesCount();
    boolean farBehind = request.getCommittedIndex() - lastIndex >= FAR_BEHIND;
    boolean mayRest =
        request.getEntriesCount() > 0 && !farBehind && request.getData().size() < RESTFUL_BYTES;
    Transport.Traffic traffic =
        request.hasData() || request.getEntriesCount() > 0
            ? Transport.Traffic.ENTRIES
            : Transport.Traffic.CONTROL;
    Lease.Moment sent = lease.now();
    var unused =
        transport
            .call(
                node,
                traffic,
                Envelope.APPEND,
                new Envelope(group, request.toByteArray(), false),
                timeoutMillis)
            .thenApply(
                answer -> {
                  if (answer.promise()) {
                    lease.promised(term, node, sent);
                  }
                  AppendEntriesResponse response =
                      Envelope.parse(AppendEntriesResponse.parser(), answer.message());
                  if (response.hasLastLogIndex()) {
                    followers.heard(node, response.getLastLogIndex());
                  }
                  return response;
                })
            // On the Raft loop, where it arrives anyway: a hop here would be paid in every round.
            .whenCompleteAsync(
                (response, error) -> {
                  Runnable answer = () -> callback.complete(response, error);
                  if (traffic == Transport.Traffic.CONTROL) {
                    answer.run();
                  } else if (mayRest && error == null && response.getSuccess()) {
                    rests.acknowledge(node, lastIndex, answer);
                  } else {
                    rests.end(node);
                    (farBehind ? callback.executor() : (Executor) Runnable::run).execute(answer);
                  }
                },
                loop);
  }

  private CompletableFuture<Envelope.Answer> call(
      int node,
      Method<Envelope, Envelope.Answer> method,
      Message request,
      boolean transfer,
      long timeoutMillis) {
    return transport.call(
        node, method, new Envelope(group, request.toByteArray(), transfer), timeoutMillis);
  }

  private static void deliver(
      CompletableFuture<Envelope.Answer> answer,
      Parser<? extends Message> parser,
      InvokeCallback callback) {
    var unused =
        answer
            .thenApply(given -> Envelope.parse(parser, given.message()))
            .whenCompleteAsync(callback::complete, callback.executor());
  }
}
