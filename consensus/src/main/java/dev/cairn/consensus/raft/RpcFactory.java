package dev.cairn.consensus.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RaftRpcFactory;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcServer;
import com.alipay.sofa.jraft.util.Endpoint;
import com.alipay.sofa.jraft.util.SPI;
import org.jspecify.annotations.Nullable;

/** Takes Bolt's place. JRaft finds it as a service, and holds one for the whole JVM. */
@SPI(priority = 100)
public final class RpcFactory implements RaftRpcFactory {
  @Override
  public RpcClient createRpcClient(ConfigHelper<RpcClient> helper) {
    return new Client();
  }

  @Override
  public RpcServer createRpcServer(Endpoint endpoint, ConfigHelper<RpcServer> helper) {
    throw new UnsupportedOperationException("requests reach JRaft through Inbound");
  }

  @Override
  public void registerProtobufSerializer(String className, Object... args) {}

  /**
   * Passes a replica's requests to the {@link Outbound} in its options. It claims to be connected
   * always: JRaft then never pings under its lock, and a replicator simply retries what fails.
   */
  private static final class Client implements RpcClient {
    private @Nullable Outbound outbound;

    @Override
    public boolean init(RpcOptions options) {
      outbound = ((GroupOptions) options).outbound;
      return true;
    }

    @Override
    public void invokeAsync(
        Endpoint to,
        Object request,
        InvokeContext context,
        InvokeCallback callback,
        long timeoutMillis)
        throws RemotingException {
      requireNonNull(outbound).send(Names.node(to), request, callback, timeoutMillis);
    }

    @Override
    public Object invokeSync(Endpoint to, Object request, InvokeContext context, long timeoutMillis)
        throws RemotingException {
      throw new RemotingException("no call blocks");
    }

    @Override
    public boolean checkConnection(Endpoint to) {
      return true;
    }

    @Override
    public boolean checkConnection(Endpoint to, boolean createIfAbsent) {
      return true;
    }

    @Override
    public void closeConnection(Endpoint to) {}

    @Override
    public void registerConnectEventListener(ReplicatorGroup replicators) {}

    @Override
    public void shutdown() {}
  }
}
