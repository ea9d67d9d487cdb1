package dev.cairn.chaos.scale;

import dev.cairn.chaos.check.Finding;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Namespace;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Writers that each count up one key, first in one namespace and then in another. At any one point
 * of a shard's log the second is the first, or one less.
 */
final class Ledger implements AutoCloseable {
  private static final int WRITERS = 32;
  private static final List<String> NAMESPACES = List.of("first", "second");

  private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);
  private final List<Thread> writers = new ArrayList<>();
  private volatile boolean closed;

  Ledger(Cairn client) {
    NAMESPACES.forEach(client.admin()::createNamespace);
    List<Namespace<String, String>> both = NAMESPACES.stream().map(client::namespace).toList();
    for (int i = 0; i < WRITERS; i++) {
      int writer = i;
      both.forEach(namespace -> namespace.put("" + writer, "0"));
      writers.add(new Thread(() -> count(writer, both)));
    }
    writers.forEach(Thread::start);
  }

  /** What each writer has had acknowledged so far. */
  List<Long> acknowledged() {
    return IntStream.range(0, WRITERS).mapToObj(acknowledged::get).toList();
  }

  /** Judges a cluster that was restored from a backup which began after those writes. */
  static List<Finding> check(Cairn restored, List<Long> acknowledged) {
    List<Finding> findings = new ArrayList<>();
    for (int writer = 0; writer < WRITERS; writer++) {
      String key = "" + writer;
      List<Long> counts =
          NAMESPACES.stream()
              .map(name ->
                  restored
                      .namespace(name)
                      .get(key)
                      .map(entry -> Long.parseLong(entry.value()))
                      .orElse(-1L))
              .toList();
      if (counts.get(1) < acknowledged.get(writer)) {
        findings.add(
            Finding.invalid(
                "key "
                    + key
                    + " is restored as "
                    + counts
                    + ", though "
                    + acknowledged.get(writer)
                    + " had been acknowledged"));
      } else if (!Set.of(0L, 1L).contains(counts.get(0) - counts.get(1))) {
        findings.add(
            Finding.invalid(
                "key " + key + " is restored as " + counts + ", which it never was at one time"));
      }
    }
    return findings;
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    for (Thread writer : writers) {
      writer.join();
    }
  }

  private void count(int writer, List<Namespace<String, String>> both) {
    while (!closed) {
      long next = acknowledged.get(writer) + 1;
      try {
        both.forEach(namespace -> namespace.put("" + writer, "" + next));
        acknowledged.set(writer, next);
      } catch (CairnException e) {
        // The same count is written again.
      }
    }
  }
}
