package dev.cairn.cli.server;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Text;
import picocli.CommandLine.Model.OptionSpec;

/** A node's settings. Each is a flag, a variable and a key of the properties file. */
enum Setting {
  DATA_DIR("DIR", "Where the node keeps its data. Required."),
  LISTEN("HOST:PORT", "For clients and nodes. Default: " + ClusterOptions.DEFAULT_ADDRESS + "."),
  ADVERTISE("HOST:PORT", "Where others reach the node. Default: as --listen."),
  JOIN("A,B,C", "Nodes of the cluster, or those that found it. Default: this one alone."),
  HTTP(
      "HOST:PORT",
      "For the console, the metrics and the probes. Default: as --listen, 100 ports up."),
  RESP("HOST:PORT", "Serve the Redis protocol here. Default: off."),
  ROLES("store,pd", "Whether it may hold shards, the placement driver, or both (the default)."),
  ZONE("NAME", "The rack or site that it stands in."),
  CACHE_SIZE("SIZE", "The size of the read cache. Default: 256m."),
  LOG_SIZE("SIZE", "How much a shard logs between flushes, and a restart replays. Default: 32m."),
  SHARDS("N", "The number of shards of a new cluster. Default: by the nodes' cores."),
  SET("NAME=VALUE,...", "What 'cairn config' starts with in a new cluster."),
  READS("lease|quorum", "How a leader proves that it still leads. Default: lease."),
  SLOW_LOG("D", "Log operations that take this long. Default: 1s."),
  MAX_LEVEL("N", "The highest feature level to take part in. Default: the latest."),
  CERTS("DIR", "The node's identity. Every port then needs TLS and a user's rights."),
  INSECURE("", "Allow addresses beyond loopback, with no authentication or encryption."),
  CONFIG("FILE", "A properties file of these settings, such as cache-size=1g.");

  static final String VARIABLE_PREFIX = "CAIRN_";

  private final String label;
  private final String description;

  Setting(String label, String description) {
    this.label = label;
    this.description = description;
  }

  String key() {
    return Text.word(this);
  }

  String flag() {
    return "--" + key();
  }

  String variable() {
    return VARIABLE_PREFIX + name();
  }

  OptionSpec option() {
    return OptionSpec.builder(flag())
        .type(label.isEmpty() ? boolean.class : String.class)
        .paramLabel(label)
        .description(description)
        .build();
  }
}
