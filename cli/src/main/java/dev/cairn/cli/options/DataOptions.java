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

  @Option(
      names = "--local",
      description = "Read this unit's copy of a linked namespace, which may be behind.")
  private boolean local;

  public String namespace() {
    return namespace;
  }

  /** The chosen namespace, as raw bytes. */
  public Namespace<byte[], byte[]> open(Cairn cairn) {
    Namespace<byte[], byte[]> keys = cairn.namespace(namespace, Codec.bytes(), Codec.bytes());
    return local ? keys.localCopy() : keys;
  }
}
