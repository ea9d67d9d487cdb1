package dev.cairn.benchmarks.rheakv;

import com.alipay.sofa.jraft.JRaftUtils;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.ReadOnlyOption;
import com.alipay.sofa.jraft.rhea.JRaftHelper;
import com.alipay.sofa.jraft.rhea.client.DefaultRheaKVStore;
import com.alipay.sofa.jraft.rhea.client.RheaKVStore;
import com.alipay.sofa.jraft.rhea.options.RheaKVStoreOptions;
import com.alipay.sofa.jraft.rhea.options.configured.MultiRegionRouteTableOptionsConfigured;
import com.alipay.sofa.jraft.rhea.options.configured.PlacementDriverOptionsConfigured;
import com.alipay.sofa.jraft.rhea.options.configured.RheaKVStoreOptionsConfigured;
import com.alipay.sofa.jraft.rhea.options.configured.RocksDBOptionsConfigured;
import com.alipay.sofa.jraft.rhea.options.configured.StoreEngineOptionsConfigured;
import com.alipay.sofa.jraft.rhea.util.Constants;

/**
 * RheaKV's fastest set-up that is still durable: one region, lease reads at the leader, and no
 * thread pool that can be left out. Client batching and syncing the Raft log are on by default.
 *
 * @param members every node's {@code host:port}, separated by commas
 */
record RheaSetup(String members) {
  static {
    // By default its connections fail once 512 KiB wait to be sent, as they do with larger values.
    System.setProperty("bolt.channel_write_buf_low_water_mark", Integer.toString(32 << 20));
    System.setProperty("bolt.channel_write_buf_high_water_mark", Integer.toString(64 << 20));
  }

  String group() {
    return JRaftHelper.getJRaftGroupId(clusterName(), Constants.DEFAULT_REGION_ID);
  }

  RheaKVStore openClient() {
    RheaKVStoreOptions options = common();
    options
        .getPlacementDriverOptions()
        .setRegionRouteTableOptionsList(
            MultiRegionRouteTableOptionsConfigured.newConfigured()
                .withInitialServerList(Constants.DEFAULT_REGION_ID, members)
                .config());
    return open(options);
  }

  /** Keeps its data in the working directory. */
  RheaKVStore openNode(String address) {
    NodeOptions raft = new NodeOptions();
    raft.getRaftOptions().setReadOnlyOptions(ReadOnlyOption.ReadOnlyLeaseBased);
    RheaKVStoreOptions options = common();
    options.setStoreEngineOptions(
        StoreEngineOptionsConfigured.newConfigured()
            .withServerAddress(JRaftUtils.getEndPoint(address))
            .withRaftDataPath("raft")
            .withCommonNodeOptions(raft)
            .withMetricsReportPeriod(0)
            .withRocksDBOptions(
                RocksDBOptionsConfigured.newConfigured()
                    .withDbPath("data")
                    .withFastSnapshot(true)
                    .withOpenStatisticsCollector(false)
                    .config())
            .config());
    return open(options);
  }

  private RheaKVStoreOptions common() {
    RheaKVStoreOptions options =
        RheaKVStoreOptionsConfigured.newConfigured()
            .withClusterName(clusterName())
            .withInitialServerList(members)
            .withPlacementDriverOptions(
                PlacementDriverOptionsConfigured.newConfigured().withFake(true).config())
            .withOnlyLeaderRead(true)
            .withUseParallelKVExecutor(false)
            .config();
    options.getRpcOptions().setCallbackExecutorCorePoolSize(0);
    options.getRpcOptions().setCallbackExecutorMaximumPoolSize(0);
    return options;
  }

  /** Clients keep routes by this name for the life of the JVM, so each cluster needs its own. */
  private String clusterName() {
    return "rheakv" + Integer.toHexString(members.hashCode());
  }

  private static RheaKVStore open(RheaKVStoreOptions options) {
    RheaKVStore store = new DefaultRheaKVStore();
    if (!store.init(options)) {
      throw new IllegalStateException("RheaKV did not start");
    }
    return store;
  }
}
