package dev.cairn.chaos.workload;

import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.net.Address;
import java.util.List;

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
  CACHE,
  REDIS,
  QUEUE,
  HOT;

  Generator generator(List<Address> proxies) {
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
      case REDIS -> new RedisRegisters(new Proxies(proxies));
      case QUEUE -> new Queues(new Proxies(proxies));
      case HOT -> new HotReads(new Proxies(proxies));
    };
  }

  /** The operation that has to succeed often enough for a run to have shown anything. */
  public String mainWrite() {
    return switch (this) {
      case REGISTER, CACHE, REDIS, HOT -> "write";
      case COUNTER -> "add";
      case APPEND -> "append";
      case SET -> "insert";
      case TTL -> "hold";
      case BANK -> "transfer";
      case SALE -> "buy";
      case LOCK -> "lock";
      case QUEUE -> "push";
      case MIRROR -> "change";
    };
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
