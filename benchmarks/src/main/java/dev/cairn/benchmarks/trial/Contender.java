package dev.cairn.benchmarks.trial;

import dev.cairn.cli.bench.Store;
import java.io.IOException;

/** A system under comparison, as a cluster of processes on loopback that are numbered from 0. */
public interface Contender extends AutoCloseable {
  int NODES = 3;

  /** Starts or restarts a node, without waiting for it. */
  void start(int node) throws IOException;

  /** Sends SIGKILL, and waits until the process is gone. */
  void kill(int node);

  /** Waits until every node has joined, and returns the one that takes this key's writes. */
  int awaitLeader(byte[] key) throws InterruptedException;

  /** Opens the system's own asynchronous client, once {@link #awaitLeader} has returned. */
  Store connect() throws InterruptedException;

  /** Ends every node. */
  @Override
  void close();
}
