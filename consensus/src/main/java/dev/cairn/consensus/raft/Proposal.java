package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.error.RaftError;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.util.concurrent.CompletableFuture;

/** A command on its way through the log, which the proposer need not decode again. */
record Proposal<C, R>(C command, CompletableFuture<R> result) implements Closure {
  /** JRaft calls this only for a proposal that failed. */
  @Override
  public void run(Status status) {
    // One code stands both for "not the leader" and for "stepped down, and may still commit".
    Fault fault = status.getRaftError() == RaftError.EBUSY ? Fault.BUSY : Fault.UNKNOWN;
    result.completeExceptionally(new CallException(fault, String.valueOf(status.getErrorMsg())));
  }
}
