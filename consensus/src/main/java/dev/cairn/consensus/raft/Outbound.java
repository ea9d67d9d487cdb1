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
record Outbound(int group, Transport transport, Executor loop, Lease lease, VoteGate gate) {

  /**
   * Copies the request out before returning, since JRaft recycles its buffers, and never calls back
   * on the caller's stack, since JRaft records a request only after sending it.
   */
  void send(int node, Object request, InvokeCallback callback, long timeoutMillis)
      throws RemotingException {
    if (request instanceof AppendEntriesRequest append) {
      long term = append.getTerm();
      Lease.Moment sent = lease.now();
      CompletableFuture<Envelope.Answer> answer =
          call(node, Envelope.APPEND, append, false, timeoutMillis)
              .thenApply(
                  given -> {
                    if (given.promise()) {
                      lease.promised(term, node, sent);
                    }
                    return given;
                  });
      // On the Raft loop, where it arrives anyway: a hop here would be paid in every round.
      deliver(answer, AppendEntriesResponse.parser(), callback, loop);
    } else if (request instanceof RequestVoteRequest vote) {
      boolean transfer = !vote.getPreVote() && gate.isTransfer(vote.getTerm());
      if (!gate.admit(vote.getTerm(), vote.getPreVote(), transfer)) {
        throw new RemotingException("this replica has promised not to campaign");
      }
      deliver(
          call(node, Envelope.VOTE, vote, transfer, timeoutMillis),
          RequestVoteResponse.parser(),
          callback,
          callback.executor());
    } else if (request instanceof TimeoutNowRequest invitation) {
      lease.giveUp(invitation.getTerm());
      deliver(
          call(node, Envelope.TIMEOUT_NOW, invitation, false, timeoutMillis),
          TimeoutNowResponse.parser(),
          callback,
          callback.executor());
    } else if (request instanceof InstallSnapshotRequest install) {
      deliver(
          call(node, Envelope.INSTALL, install, false, timeoutMillis),
          InstallSnapshotResponse.parser(),
          callback,
          callback.executor());
    } else {
      throw new RemotingException(
          "only the leader reads"); // JRaft would forward a follower's read.
    }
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
      InvokeCallback callback,
      Executor executor) {
    var unused =
        answer
            .thenApply(given -> Envelope.parse(parser, given.message()))
            .whenCompleteAsync(callback::complete, executor);
  }
}
