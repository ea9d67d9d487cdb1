package dev.cairn.client;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Slots;
import org.jspecify.annotations.Nullable;

/**
 * Operations on one namespace as a whole. They block, and fail with {@link CairnException}. A
 * change holds in every shard when its call returns. If a shard is out of reach the outcome is
 * unknown, and that shard follows once it is back.
 */
public final class NamespaceAdmin {
  /**
   * What a namespace takes, in one copy.
   *
   * @param bytes its size
   * @param exact whether that is a count of its keys and values, as under a quota and in a cache,
   *     and not an estimate of its files
   */
  public record Usage(long bytes, boolean exact) {}

  private final Invoker invoker;
  private final NamespaceInfo info;

  NamespaceAdmin(Invoker invoker, NamespaceInfo info) {
    this.invoker = invoker;
    this.info = info;
  }

  /** {@return its engine and settings, as they were when this object was made} */
  public NamespaceInfo info() {
    return info;
  }

  /** {@return the operations on its link to other units} */
  public UnitAdmin units() {
    return new UnitAdmin(invoker, info);
  }

  /** {@return what it takes now} */
  public Usage usage() {
    return askEveryShard(info.id(), 0);
  }

  /** {@return whether it has no key, not even a hidden one} */
  public boolean isEmpty() {
    Conduit conduit = invoker.open(info.id());
    for (Position from = Position.startOf(0); from != null; ) {
      Result.Page page =
          conduit.await(
              Request.of(new Read.Scan(new byte[0], from, 1, true, true), Result.Page.class::cast));
      if (!page.rows().isEmpty()) {
        return false;
      }
      from = page.next();
    }
    return true;
  }

  /**
   * Starts to restore a backup into it, in place of any restore that was cut short. It takes no
   * writes until that ends.
   *
   * @return the restore
   * @throws CairnException as {@code REFUSED} if it has keys, is a cache or is linked
   */
  public Restore restore() {
    return new Restore(invoker, this);
  }

  /**
   * Changes its settings.
   *
   * @param options the settings to change; the engine cannot be
   */
  public void set(NamespaceOptions options) {
    if (options.cache && !info.cache()) {
      throw new IllegalArgumentException("a namespace's engine cannot be changed");
    }
    options.check(info.cache());
    alter(new Namespaces.Configure(info.id(), options.settings));
  }

  /**
   * Deletes all its keys, at once whatever their number. Its watches fail, its locks are lost, and
   * a restore into it ends.
   */
  public void clear() {
    NamespaceInfo current =
        invoker.cluster().currentMap().tenants().byId().getOrDefault(info.id(), info);
    alter(new Namespaces.Clear(info.id(), current.generation()));
  }

  /** Deletes it with all its keys. A later namespace of its name must be opened afresh. */
  public void drop() {
    if (info.id() == NamespaceInfo.DEFAULT_ID) {
      throw new IllegalArgumentException("the namespace 'default' cannot be dropped, only cleared");
    }
    alter(new Namespaces.Drop(info.id()));
  }

  /**
   * Returns once every shard has adopted it, and gives the namespace after it, if there still is
   * one.
   */
  @Nullable NamespaceInfo alter(Namespaces.Alteration alteration) {
    Tenants after = invoker.cluster().askAny(Namespaces.ALTER, alteration, true);
    if (!after.byId().containsKey(info.id()) && !(alteration instanceof Namespaces.Drop)) {
      throw CairnException.of(new Result.Refused(Refusal.NO_NAMESPACE));
    }
    NamespaceInfo now = after.byId().get(info.id());
    if (now != null
        && (alteration instanceof Namespaces.Drop
            || (alteration instanceof Namespaces.Clear clear
                && clear.generation() == now.generation()))) {
      throw new CairnException(
          CairnException.Reason.REFUSED,
          "namespace '" + info.name() + "' is linked to other units; unlink it first");
    }
    try {
      askEveryShard(Read.Usage.OF_NOTHING, after.revision());
      invoker.cluster().currentMap();
      return now;
    } catch (CairnException e) {
      throw new CairnException(
          CairnException.Reason.OUTCOME_UNKNOWN,
          "the change is logged, but may not hold in every shard yet (" + e.getMessage() + ")");
    }
  }

  private Usage askEveryShard(int namespace, long revision) {
    Conduit conduit = invoker.open(namespace);
    Usage sum = new Usage(0, true);
    for (int slot = 0; slot < Slots.COUNT; ) {
      Result.Usage part =
          conduit.await(Request.of(new Read.Usage(slot, revision), Result.Usage.class::cast));
      sum = new Usage(sum.bytes + part.bytes(), sum.exact && part.exact());
      slot = part.lastSlot() + 1;
    }
    return sum;
  }
}
