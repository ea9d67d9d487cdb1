package dev.cairn.chaos.workload;

import dev.cairn.cli.terminal.Text;

/** The workloads. The keys of each begin with its name. */
public enum Workload {
  REGISTER,
  COUNTER,
  APPEND,
  SET,
  TTL;

  Generator generator() {
    return switch (this) {
      case REGISTER -> new Registers();
      case COUNTER -> new Counters();
      case APPEND -> new Appends();
      case SET -> new Sets();
      case TTL -> new Holds();
    };
  }

  /** The operation that has to succeed often enough for a run to have shown anything. */
  public String mainWrite() {
    return switch (this) {
      case REGISTER -> "write";
      case COUNTER -> "add";
      case APPEND -> "append";
      case SET -> "insert";
      case TTL -> "hold";
    };
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
