package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Spot;
import io.protostuff.Tag;

/** Calls that read a shard as it is at one index of its log. */
public final class Backups {
  /** The shard that has a slot, once it has adopted a revision of the namespaces. */
  public record Open(@Tag(1) int slot, @Tag(2) long revision) {}

  /**
   * A shard at one index, with every write that was acknowledged before it was asked for.
   *
   * @param node keeps it under {@code id}, for as long as it is read from
   * @param version the highest that the shard has given
   */
  public record Point(
      @Tag(1) int node,
      @Tag(2) long id,
      @Tag(3) SlotRange slots,
      @Tag(4) long index,
      @Tag(5) long timeMillis,
      @Tag(6) long version) {}

  /** What a point has of a namespace from a spot on. */
  public record Next(
      @Tag(1) long point, @Tag(2) int namespace, @Tag(3) int generation, @Tag(4) Spot from) {}

  /** All that is stored in some slots before {@code next}. */
  public record Page(
      @Tag(1) SlotRange slots,
      @Tag(2) Answer.Parcel parcel,
      @Tag(3) long keys,
      @Tag(4) Spot next) {}

  /** Answered by the shard's leader alone. */
  public static final Method<Open, Point> OPEN = Method.of(24, Open.class, Point.class);

  public static final Method<Next, Page> NEXT = Method.of(25, Next.class, Page.class);
  public static final Method<Point, Method.None> CLOSE =
      Method.of(26, Point.class, Method.None.class);

  private Backups() {}
}
