package dev.cairn.chaos.workload;

import dev.cairn.cli.terminal.Text;

/** The workloads. The keys of each begin with its name. */
public enum Workload {
  REGISTER,
  COUNTER,
  APPEND,
  SET,
  TTL,
  BANK,
  SALE,
  LOCK,
  MIRROR,
  CACHE;

  Generator generator() {
    return switch (this) {
      case REGISTER -> new Registers();
      case COUNTER -> new Counters();
      case APPEND -> new Appends();
      case SET -> new Sets();
      case TTL -> new Holds();
      case BANK -> new Transfers();
      case SALE -> new Sales();
      case LOCK -> new Locks();
      case MIRROR -> new Mirror();
      case CACHE -> new Cached();
    };
  }

  /** The operation that has to succeed often enough for a run to have shown anything. */
  public String mainWrite() {
    return switch (this) {
      case REGISTER, CACHE -> "write";
      case COUNTER -> "add";
      case APPEND -> "append";
      case SET -> "insert";
      case TTL -> "hold";
      case BANK -> "transfer";
      case SALE -> "buy";
      case LOCK -> "lock";
      case MIRROR -> "change";
    };
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
