package dev.cairn.cli.options;

import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.NamespaceInfo;
import picocli.CommandLine.Option;

/** The options of every command that reads or writes keys. */
public final class DataOptions extends ClusterOptions {
  @Option(names = "--namespace", paramLabel = "NAME", description = "Default: default.")
  private String namespace = NamespaceInfo.DEFAULT;

  public String namespace() {
    return namespace;
  }

  /** The chosen namespace, as raw bytes. */
  public Namespace<byte[], byte[]> open(Cairn cairn) {
    return cairn.namespace(namespace, Codec.bytes(), Codec.bytes());
  }
}
