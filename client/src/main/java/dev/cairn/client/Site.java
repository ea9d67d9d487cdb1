package dev.cairn.client;

/** A client's connection to one unit. Thread-safe. */
record Site(Cluster cluster, Invoker invoker, Admin admin) implements AutoCloseable {
  static Site of(Cluster cluster, Copies copies) {
    Invoker invoker = new Invoker(cluster, copies);
    return new Site(cluster, invoker, new Admin(invoker));
  }

  String clusterId() {
    return cluster.routes().map().clusterId();
  }

  @Override
  public void close() {
    invoker.close();
    cluster.close();
  }
}
