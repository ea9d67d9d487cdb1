package dev.cairn.client;

import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;

/**
 * A backup on its way into one namespace, which shows none of it until {@link #finish}. Its calls
 * block, and fail with {@link CairnException}. Pages may be loaded from several threads.
 */
public final class Restore {
  private static final Answer.Parcel NOTHING = new Answer.Parcel(new byte[] {0}, 0);

  private final NamespaceAdmin target;
  private final Conduit conduit;
  private final int incoming;

  Restore(Invoker invoker, NamespaceAdmin target) {
    NamespaceInfo before = target.info();
    NamespaceInfo after = target.alter(new Namespaces.Receive(before.id(), before.generation()));
    if (after == null || after.generation() != before.generation() || after.incoming() == 0) {
      throw Linking.refusal(
          "namespace '" + before.name() + "' is a cache, is linked, or has just been changed");
    }
    this.target = target;
    this.conduit = invoker.open(before.id());
    this.incoming = after.incoming();
    if (!target.isEmpty()) {
      abandon();
      throw Linking.refusal("namespace '" + before.name() + "' is not empty");
    }
  }

  /**
   * Stores a page in the shards that have its slots.
   *
   * @param page as a backup gave it
   */
  public void load(Backups.Page page) {
    load(page.slots(), 0, page.parcel());
  }

  /**
   * Makes all that was loaded the namespace's keys, in every shard.
   *
   * @param version the highest that the backup's shards had given, so that none is given again
   */
  public void finish(long version) {
    load(SlotRange.ALL, version, NOTHING);
    NamespaceInfo after =
        target.alter(new Namespaces.EndRestore(target.info().id(), incoming, true));
    if (after == null || after.generation() != incoming) {
      throw CairnException.of(new Result.Refused(Refusal.NOT_RESTORING));
    }
  }

  /** Deletes all that was loaded, and lets the namespace take writes again. */
  public void abandon() {
    target.alter(new Namespaces.EndRestore(target.info().id(), incoming, false));
  }

  private void load(SlotRange slots, long version, Answer.Parcel parcel) {
    for (int slot = slots.first(); slot <= slots.last(); ) {
      slot =
          1
              + conduit.await(
                  Request.of(
                      new Write.Load(slot, incoming, version, parcel),
                      result -> (int) ((Result.Counted) result).value()));
    }
  }
}
