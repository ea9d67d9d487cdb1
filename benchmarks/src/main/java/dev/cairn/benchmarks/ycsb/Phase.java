package dev.cairn.benchmarks.ycsb;

import java.util.List;

/** YCSB's load and its core workloads, in the order that it recommends: D adds records. */
enum Phase {
  LOAD(),
  A("readproportion=0.5", "updateproportion=0.5", "requestdistribution=zipfian"),
  B("readproportion=0.95", "updateproportion=0.05", "requestdistribution=zipfian"),
  C("readproportion=1", "updateproportion=0", "requestdistribution=zipfian"),
  F(
      "readproportion=0.5",
      "updateproportion=0",
      "readmodifywriteproportion=0.5",
      "requestdistribution=zipfian"),
  D(
      "readproportion=0.95",
      "updateproportion=0",
      "insertproportion=0.05",
      "requestdistribution=latest");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is.
  private final List<String> properties;

  Phase(String... properties) {
    this.properties = List.of(properties);
  }

  List<String> properties() {
    return properties;
  }
}
