package dev.cairn.benchmarks.rheakv;

import com.alipay.sofa.jraft.rpc.RpcServer;
import com.alipay.sofa.jraft.rpc.impl.BoltRaftRpcFactory;
import com.alipay.sofa.jraft.rpc.impl.BoltRpcServer;
import com.alipay.sofa.jraft.util.Endpoint;
import com.alipay.sofa.jraft.util.SPI;
import org.jspecify.annotations.Nullable;

/** JRaft's usual transport, but listening on the address given and not on every interface. */
@SPI(priority = 1)
public final class LoopbackRpcFactory extends BoltRaftRpcFactory {
  @Override
  public RpcServer createRpcServer(Endpoint endpoint, @Nullable ConfigHelper<RpcServer> settings) {
    RpcServer server =
        new BoltRpcServer(
            new com.alipay.remoting.rpc.RpcServer(
                endpoint.getIp(), endpoint.getPort(), /* manageConnection= */ true));
    if (settings != null) {
      settings.config(server);
    }
    return server;
  }
}
