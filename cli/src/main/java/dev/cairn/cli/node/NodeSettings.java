package dev.cairn.cli.node;

import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a node is started with.
 *
 * @param advertise where other nodes and clients reach it
 * @param resp where it serves the Redis protocol
 * @param join the addresses that found the cluster, or through which it is found
 * @param cacheBytes the size of the read cache
 * @param logBytes how much a shard logs before its data is flushed and its log is cut
 * @param shards the number of shards if this node founds a cluster, or 0 to go by the cores
 * @param clusterSettings what a cluster starts with if this node founds it
 * @param leaseReads whether a lease may stand in for a quorum round before a read
 * @param slowLog how long an operation takes before it is logged
 * @param maxLevel the highest feature level that it takes part in
 * @param certs the directory of its identity, if it is secured
 */
public record NodeSettings(
    Path dataDir,
    Address listen,
    Address advertise,
    Address http,
    Optional<Address> resp,
    List<Address> join,
    Set<NodeInfo.Role> roles,
    String zone,
    long cacheBytes,
    long logBytes,
    int shards,
    Map<ClusterSetting, Long> clusterSettings,
    boolean leaseReads,
    Duration slowLog,
    int maxLevel,
    Optional<Path> certs) {}
