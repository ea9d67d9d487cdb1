package dev.cairn.consensus.raft;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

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
import dev.cairn.consensus.log.Tenancy;
import dev.cairn.consensus.peer.Transport;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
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

  private static final long CANVASS_PAUSE_MILLIS = 10;

  /**
   * Copies the request out before returning, since JRaft recycles its buffers, and never calls back
   * on the caller's stack, since JRaft records a request only after sending it.
   */
  void send(int node, Object request, InvokeCallback callback, long timeoutMillis)
      throws RemotingException {
    switch (request) {
      case AppendEntriesRequest append -> append(node, append, callback, timeoutMillis);
      case RequestVoteRequest vote -> {
        boolean transfer = !vote.getPreVote() && gate.isTransfer(vote.getTerm());
        if (!gate.admit(vote.getTerm(), vote.getPreVote(), transfer)) {
          throw new RemotingException("this replica has promised not to campaign");
        }
        deliver(
            canvass(node, vote, transfer, timeoutMillis), RequestVoteResponse.parser(), callback);
      }
      case TimeoutNowRequest invitation -> {
        lease.giveUp(invitation.getTerm());
        deliver(
            call(node, Envelope.TIMEOUT_NOW, invitation, false, timeoutMillis),
            TimeoutNowResponse.parser(),
            callback);
      }
      case InstallSnapshotRequest install ->
          deliver(
              call(node, Envelope.INSTALL, install, false, timeoutMillis),
              InstallSnapshotResponse.parser(),
              callback);
      // JRaft would forward a follower's read.
      default -> throw new RemotingException("only the leader reads");
    }
  }

  /** A new group's first candidate asks again, as the other replicas start a moment after it. */
  private CompletableFuture<Envelope.Answer> canvass(
      int node, RequestVoteRequest vote, boolean transfer, long timeoutMillis) {
    CompletableFuture<Envelope.Answer> answer =
        call(node, Envelope.VOTE, vote, transfer, timeoutMillis);
    boolean first = transfer && vote.getTerm() == Tenancy.FIRST_TERM + 1;
    return !first || timeoutMillis <= CANVASS_PAUSE_MILLIS
        ? answer
        : answer.exceptionallyComposeAsync(
            error ->
                CallException.from(error).fault() == Fault.UNAVAILABLE
                    ? canvass(node, vote, true, timeoutMillis - CANVASS_PAUSE_MILLIS)
                    : failedFuture(error),
            CompletableFuture.delayedExecutor(CANVASS_PAUSE_MILLIS, MILLISECONDS, Runnable::run));
  }

  private void append(
      int node, AppendEntriesRequest request, InvokeCallback callback, long timeoutMillis) {
    long term = request.getTerm();
    int entries = request.getEntriesCount();
    long lastIndex = request.getPrevLogIndex() + entries;
    boolean heartbeat = !request.hasData() && entries == 0;
    boolean farBehind = request.getCommittedIndex() - lastIndex >= FAR_BEHIND;
    boolean mayRest = entries > 0 && !farBehind && request.getData().size() < RESTFUL_BYTES;
    Lease.Moment sent = lease.now();
    var _ =
        transport
            .call(
                node,
                heartbeat ? Transport.Traffic.CONTROL : Transport.Traffic.ENTRIES,
                Envelope.APPEND,
                new Envelope(group, request.toByteArray(), false),
                timeoutMillis)
            .thenApply(answer -> note(node, answer, term, sent, lastIndex))
            // On the Raft loop, where it arrives anyway: a hop here would be paid in every round.
            .whenCompleteAsync(
                (response, error) -> {
                  Runnable answer = () -> callback.complete(response, error);
                  if (error != null) {
                    followers.failed(node);
                  }
                  if (heartbeat) {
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

  /** Takes from a follower's answer its promise, and how far its log reaches. */
  private AppendEntriesResponse note(
      int node, Envelope.Answer answer, long term, Lease.Moment sent, long lastIndexSent) {
    if (answer.promise()) {
      lease.promised(term, node, sent);
    }
    AppendEntriesResponse response =
        Envelope.parse(AppendEntriesResponse.parser(), answer.message());
    if (response.hasLastLogIndex() || response.getSuccess()) {
      followers.heard(
          node, response.hasLastLogIndex() ? response.getLastLogIndex() : lastIndexSent);
    }
    return response;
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
    var _ =
        answer
            .thenApply(given -> Envelope.parse(parser, given.message()))
            .whenCompleteAsync(callback::complete, callback.executor());
  }
}
