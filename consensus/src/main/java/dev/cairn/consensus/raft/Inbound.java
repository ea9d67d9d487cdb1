package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;
import dev.cairn.consensus.lease.VoteGate;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Peers' requests to one replica, and the follower's half of the lease. Appends are handled on the
 * Raft loop, in the order sent, and serve no client there. The rest wait for disks, on the pool.
 */
record Inbound(
    NodeImpl node,
    VoteGate gate,
    Progress progress,
    Backlog backlog,
    Vigil vigil,
    Elector elector,
    Executor pool) {

  CompletableFuture<Envelope.Answer> append(Envelope envelope) {
    AppendEntriesRequest request =
        Envelope.parse(AppendEntriesRequest.parser(), envelope.message());
    requireAddressee(request.getPeerId());
    long term = request.getTerm();
    long committedIndex = request.getCommittedIndex();
    if (request.getEntriesCount() > 0
        && !backlog.admit(
            request.getPrevLogIndex(),
            request.getEntriesCount(),
            envelope.message().length,
            committedIndex,
            node.getLastAppliedLogIndex())) {
      throw new CallException(Fault.BUSY, "the replica is behind with applying");
    }
    CompletableFuture<Message> handled =
        handle(Runnable::run, done -> node.handleAppendEntriesRequest(request, done));
    vigil.heardLeader();
    return handled.thenApply(response -> {
      boolean fromLeader = ((AppendEntriesResponse) response).getTerm() == term;
      if (fromLeader) {
        progress.heard(committedIndex);
      }
      return new Envelope.Answer(response.toByteArray(), fromLeader && gate.promise(term));
    });
  }

  CompletableFuture<Envelope.Answer> vote(Envelope envelope) {
    RequestVoteRequest request = Envelope.parse(RequestVoteRequest.parser(), envelope.message());
    requireAddressee(request.getPeerId());
    if (!gate.admit(request.getTerm(), request.getPreVote(), envelope.transfer())) {
      throw new CallException(Fault.UNAVAILABLE, "the replica has promised not to vote");
    }
    return onPool(_ -> elector.answer(request));
  }

  CompletableFuture<Envelope.Answer> timeoutNow(Envelope envelope) {
    TimeoutNowRequest request = Envelope.parse(TimeoutNowRequest.parser(), envelope.message());
    requireAddressee(request.getPeerId());
    gate.invite(request.getTerm());
    return onPool(done -> node.handleTimeoutNowRequest(request, done));
  }

  CompletableFuture<Envelope.Answer> install(Envelope envelope) {
    InstallSnapshotRequest request =
        Envelope.parse(InstallSnapshotRequest.parser(), envelope.message());
    requireAddressee(request.getPeerId());
    return onPool(done -> node.handleInstallSnapshot(request, done));
  }

  /** First of all, as a message for an earlier replica of the group must leave no trace. */
  private void requireAddressee(String peer) {
    if (!peer.equals(node.getServerId().toString())
        && !peer.equals(Names.learner(Names.replica(node.getServerId())).toString())) {
      throw new CallException(Fault.UNAVAILABLE, "replica " + peer + " is not here");
    }
  }

  private CompletableFuture<Envelope.Answer> onPool(
      Function<RpcRequestClosure, @Nullable Message> handler) {
    return handle(pool, handler)
        .thenApply(response -> new Envelope.Answer(response.toByteArray(), false));
  }

  /** JRaft either returns its response or gives it to the closure later. */
  private CompletableFuture<Message> handle(
      Executor executor, Function<RpcRequestClosure, @Nullable Message> handler) {
    CompletableFuture<Message> result = new CompletableFuture<>();
    RpcRequestClosure done =
        new RpcRequestClosure(null) {
          @Override
          public void sendResponse(Message response) {
            if (response instanceof ErrorResponse error) {
              result.completeExceptionally(
                  new CallException(Fault.UNAVAILABLE, error.getErrorMsg()));
            } else {
              result.complete(response);
            }
          }
        };
    executor.execute(() -> {
      try {
        Message response = handler.apply(done);
        if (response != null) {
          done.sendResponse(response);
        }
      } catch (RuntimeException e) {
        result.completeExceptionally(e);
      }
    });
    return result;
  }
}
