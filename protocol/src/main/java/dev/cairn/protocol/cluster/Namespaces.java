package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.Map;

/** Calls about namespaces. Any node passes them on to the placement driver. */
public final class Namespaces {
  /**
   * Creates a namespace.
   *
   * @param requestId random, so that a retry is not told that its own namespace already existed
   */
  public record Create(
      @Tag(1) String name,
      @Tag(2) long requestId,
      @Tag(3) boolean cache,
      @Tag(4) Map<NamespaceSetting, Long> settings) {
    public Create {
      NamespaceInfo.checkName(name);
      NamespaceSetting.check(settings, cache);
    }
  }

  /** Whether this request made the namespace. */
  public record Created(@Tag(1) boolean isNew) {}

  /** A change to a namespace, which is safe to repeat. */
  public sealed interface Alteration {
    Tenants applyTo(Tenants tenants);

    /** The feature level that it needs. */
    default int level() {
      return Level.FIRST;
    }
  }

  @Variant(1)
  public record Configure(@Tag(2) int id, @Tag(3) Map<NamespaceSetting, Long> settings)
      implements Alteration {
    public Configure {
      NamespaceSetting.check(settings, false);
    }

    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.set(id, settings);
    }
  }

  @Variant(2)
  public record Clear(@Tag(2) int id, @Tag(3) int generation) implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.clear(id, generation);
    }
  }

  @Variant(3)
  public record Drop(@Tag(2) int id) implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.drop(id);
    }
  }

  /** Enters a link. The unit that founds it, and keeps its data, is the one at revision 0. */
  @Variant(4)
  public record Join(@Tag(2) int id, @Tag(3) int generation, @Tag(4) Linkage link)
      implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.link(id, generation, link);
    }

    @Override
    public int level() {
      return Level.COPYING;
    }
  }

  /** Takes in what is new in a record of its link. */
  @Variant(5)
  public record Merge(@Tag(2) int id, @Tag(3) Linkage told) implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.relink(id, told.id(), link -> link.merge(told));
    }
  }

  /** Ends this unit's tenure of some slots, in favour of another unit. */
  @Variant(6)
  public record HandOver(
      @Tag(2) int id,
      @Tag(3) long linkId,
      @Tag(4) SlotRange slots,
      @Tag(5) long epoch,
      @Tag(6) int to)
      implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.relink(id, linkId, link -> link.handOver(slots, epoch, to));
    }
  }

  /** Deletes what is stranded, unless that has been done since it was stored under that number. */
  @Variant(7)
  public record DiscardStranded(@Tag(2) int id, @Tag(3) long linkId, @Tag(4) int stranded)
      implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.relink(
          id,
          linkId,
          link ->
              link.stranded() == stranded
                  ? link.storedUnder(link.journal(), tenants.lastNumber() + 1)
                  : link);
    }
  }

  /** Begins a restore. Each gets a number of its own, so that two never mix. */
  @Variant(8)
  public record Receive(@Tag(2) int id, @Tag(3) int generation) implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.receive(id, generation);
    }

    @Override
    public int level() {
      return Level.COPYING;
    }
  }

  /** Ends a restore, and keeps or deletes what it has stored. */
  @Variant(9)
  public record EndRestore(@Tag(2) int id, @Tag(3) int incoming, @Tag(4) boolean keep)
      implements Alteration {
    @Override
    public Tenants applyTo(Tenants tenants) {
      return tenants.endRestore(id, incoming, keep);
    }

    @Override
    public int level() {
      return Level.COPYING;
    }
  }

  public static final Method<Create, Created> CREATE = Method.of(7, Create.class, Created.class);

  /** The map as the placement driver has it now, with every namespace created so far. */
  public static final Method<Method.None, ClusterMap> LIST =
      Method.of(8, Method.None.class, ClusterMap.class);

  /** Answered by the namespaces after the change, which the shards have yet to adopt. */
  public static final Method<Alteration, Tenants> ALTER =
      Method.of(17, Alteration.class, Tenants.class);

  private Namespaces() {}
}
