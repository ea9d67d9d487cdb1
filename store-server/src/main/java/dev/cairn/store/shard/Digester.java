package dev.cairn.store.shard;

import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.wire.Sha256;
import dev.cairn.store.command.Item;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.storage.Contents;
import dev.cairn.store.storage.ShardData;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Takes one replica's digests in the background, and keeps the last few. Thread-safe. */
public final class Digester {
  private static final int KEPT = 4;

  private record Job(Contents contents, CompletableFuture<Digests.Digest> digest) {}

  private final NavigableMap<Long, Job> jobs = new TreeMap<>();
  private final Executor background;

  public Digester(Executor background) {
    this.background = background;
  }

  synchronized void start(ShardData.Frozen frozen) {
    Contents contents = new Contents(frozen);
    long timeMillis = frozen.state().timeMillis();
    jobs.put(
        frozen.state().appliedIndex(),
        new Job(
            contents,
            CompletableFuture.supplyAsync(() -> digest(contents, timeMillis), background)));
    if (jobs.size() > KEPT) {
      jobs.pollFirstEntry().getValue().contents.close();
    }
  }

  /** The digest taken at an index, or a {@link CallException}. */
  public synchronized Digests.Digest fetch(long index) {
    Job job = jobs.get(index);
    if (job == null || job.digest.isCompletedExceptionally()) {
      throw new CallException(Fault.UNAVAILABLE, "the replica has no digest at index " + index);
    } else if (!job.digest.isDone()) {
      throw new CallException(Fault.BUSY, "the replica is still reading its data");
    }
    return job.digest.join();
  }

  private static Digests.Digest digest(Contents contents, long timeMillis) {
    try (contents) {
      MessageDigest sha = Sha256.create();
      long keys = 0;
      for (var pairs = contents.nextPairs(); !pairs.isEmpty(); pairs = contents.nextPairs()) {
        sha.update(Pairs.pack(pairs));
        keys += Item.countUnexpired(pairs, timeMillis);
      }
      return new Digests.Digest(HexFormat.of().formatHex(sha.digest()), keys);
    }
  }
}
