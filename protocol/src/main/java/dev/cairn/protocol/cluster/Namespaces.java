package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;

/** Calls about namespaces. Any node passes them on to the placement driver. */
public final class Namespaces {
  /**
   * Creates a namespace.
   *
   * @param requestId random, so that a retry is not told that its own namespace already existed
   */
  public record Create(@Tag(1) String name, @Tag(2) long requestId) {
    public Create {
      NamespaceInfo.checkName(name);
    }
  }

  /** Whether this request made the namespace. */
  public record Created(@Tag(1) boolean isNew) {}

  public static final Method<Create, Created> CREATE = Method.of(7, Create.class, Created.class);

  /** The map as the placement driver has it now, with every namespace created so far. */
  public static final Method<Method.None, ClusterMap> LIST =
      Method.of(8, Method.None.class, ClusterMap.class);

  private Namespaces() {}
}
