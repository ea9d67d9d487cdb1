package dev.cairn.client;

import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.protocol.unit.Spot;
import dev.cairn.protocol.unit.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One unit's end of a link, for an operator's calls. They block. For one thread. */
final class LinkEnd implements AutoCloseable {
  /** A unit that is down must not hold up the work on the others. */
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  /** Marks, and the slots whose writes it takes. */
  record Standing(Runs<Mark> marks, Runs<Boolean> open) {}

  final Invoker invoker;
  final int namespace;
  private final Conduit conduit;
  private final Runnable closer;

  LinkEnd(Invoker invoker, int namespace, Runnable closer) {
    this.invoker = invoker;
    this.namespace = namespace;
    this.conduit = invoker.open(namespace);
    this.closer = closer;
  }

  /** Connects to another unit as this client did to its own. */
  LinkEnd visit(Unit unit) {
    Sites sites =
        new Sites(
            List.of(unit.addresses()),
            invoker.cluster().dialer().to(unit.clusterId()).within(PATIENCE),
            Copies::none);
    return new LinkEnd(sites.own().invoker(), unit.namespace(), sites::close);
  }

  /** As the placement driver has it now. */
  NamespaceInfo info() {
    NamespaceInfo info = invoker.cluster().currentMap().tenants().byId().get(namespace);
    if (info == null) {
      throw CairnException.of(new Result.Refused(Refusal.NO_NAMESPACE));
    }
    return info;
  }

  Linkage link() {
    NamespaceInfo info = info();
    if (info.link() == null) {
      throw new CairnException(
          CairnException.Reason.NOT_FOUND, "namespace '" + info.name() + "' is not linked");
    }
    return info.link();
  }

  /** Returns once every shard has adopted it. */
  void alter(Namespaces.Alteration alteration) {
    new NamespaceAdmin(invoker, info()).alter(alteration);
  }

  /** Returns once the placement driver has logged it, and gives the link after it. */
  @Nullable Linkage log(Namespaces.Alteration alteration) {
    NamespaceInfo after =
        invoker.cluster().askAny(Namespaces.ALTER, alteration, true).byId().get(namespace);
    var _ = invoker.cluster().hurryNodes();
    return after == null ? null : after.link();
  }

  Standing standing(long link, int source) {
    Standing all = new Standing(Runs.all(Mark.NONE), Runs.all(false));
    for (int slot = 0; slot < Slots.COUNT; ) {
      Answer.Standing shard = (Answer.Standing) require(ask(link, new Ask.Progress(slot, source)));
      Runs<Boolean> open = Runs.all(false);
      shard.open().forEach(slots -> open.set(slots, true));
      all.marks.combine(shard.slots(), new Runs<>(shard.marks()), (_, mark) -> mark);
      all.open.combine(shard.slots(), open, (_, is) -> is);
      slot = shard.slots().last() + 1;
    }
    return all;
  }

  /**
   * What it has written in one tenure beyond another unit's marks, by its own slots, where that can
   * be told.
   */
  List<Answer.Behind> beyond(long link, SlotRange slots, long epoch, Runs<Mark> marks) {
    List<Answer.Behind> parts = new ArrayList<>();
    for (int first = slots.first(); first <= slots.last(); ) {
      Answer answer =
          ask(
              link,
              new Ask.Lag(Ask.Pull.of(new SlotRange(first, slots.last()), epoch, marks, false)));
      if (answer instanceof Answer.Lost lost && lost.lost().get(0).first() > first) {
        parts.addAll(
            beyond(link, new SlotRange(first, lost.lost().get(0).first() - 1), epoch, marks));
      } else if (answer instanceof Answer.Behind behind) {
        parts.add(behind);
      }
      first =
          1
              + (answer instanceof Answer.Behind behind
                      ? behind.slots()
                      : answer instanceof Answer.Lost lost ? lost.lost().get(0) : slots)
                  .last();
    }
    return parts;
  }

  Digests.Digest digest(long link) {
    long digest = 0;
    long keys = 0;
    for (Spot from = Spot.startOf(0); from.slot() < Slots.COUNT; ) {
      Answer.Sum part = (Answer.Sum) require(ask(link, new Ask.Digest(from)));
      digest += part.digest();
      keys += part.keys();
      from = part.next();
    }
    return new Digests.Digest(HexFormat.of().toHexDigits(digest), keys);
  }

  @Override
  public void close() {
    closer.run();
  }

  private Answer ask(long link, Ask ask) {
    Answer answer =
        conduit.await(
            Request.of(new Read.Link(link, ask), result -> ((Result.Link) result).answer()));
    return answer instanceof Answer.Earlier earlier
        ? ask(link, new Ask.Lag(earlier.pull()))
        : answer;
  }

  private static Answer require(Answer answer) {
    if (answer instanceof Answer.NotNow notNow) {
      throw new CairnException(CairnException.Reason.UNAVAILABLE, notNow.reason());
    }
    return answer;
  }
}
