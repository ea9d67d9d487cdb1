package dev.cairn.cli.placement;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.cli.admin.StatusText;
import dev.cairn.cli.admin.Watch;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.DataOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Placement;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "shard",
    description = "List, split, move and recover shards.",
    synopsisSubcommandLabel = "COMMAND")
public final class ShardCommand {
  private static final String GROUP_HELP =
      "A shard's id, or " + StatusText.DRIVER + " for the placement driver.";

  private final Terminal terminal;

  public ShardCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "list", description = "List the shards.")
  void list(@Mixin ClusterOptions options) {
    print(options, options.status().shards());
  }

  @Command(name = "locate", description = "Show a key's slot, shard and nodes.")
  void locate(@Parameters(paramLabel = "KEY") String key, @Mixin DataOptions options) {
    int slot = Slots.of(Text.bytes(key));
    ClusterStatus.Shard shard = options.status().shardAt(slot);
    if (options.json()) {
      terminal.println(StatusText.json(shard).with("slot", slot));
    } else {
      terminal.println("The key is in slot " + slot + ".");
      print(options, List.of(shard));
    }
  }

  @Command(name = "split", description = "Split a shard in two. No data is copied.")
  void split(
      @Parameters(paramLabel = "ID") int id,
      @Option(
              names = "--at",
              paramLabel = "SLOT",
              description = "The new shard's first slot. Default: the middle.")
          @Nullable Integer at,
      @Mixin ClusterOptions options) {
    ClusterStatus.Shard shard = shard(options.status(), id);
    SlotRange slots = shard.slots();
    int slot = requireNonNullElse(at, shard.middleSlot());
    if (slots.size() == 1) {
      throw new Failure(
          Exit.CONDITION_NOT_MET, "shard " + id + " has one slot, which cannot be split");
    } else if (slot <= slots.first() || slot > slots.last()) {
      throw new Failure(
          Exit.BAD_INPUT,
          "--at lies between " + (slots.first() + 1) + " and " + slots.last() + " for shard " + id);
    }
    ClusterStatus after =
        carryOut(
            options,
            id,
            "split",
            placement -> placement.splitAt(slot),
            status -> status.shardAt(slot).slots().first() == slot);
    print(options, List.of(after.shardAt(slot - 1), after.shardAt(slot)));
  }

  @Command(name = "move", description = "Move one replica to another node.")
  void move(
      @Parameters(paramLabel = "ID", description = GROUP_HELP) String name,
      @Option(
              names = "--from",
              paramLabel = "NODE",
              required = true,
              description = "A node that has a replica.")
          int from,
      @Option(
              names = "--to",
              paramLabel = "NODE",
              required = true,
              description = "A node that has none.")
          int to,
      @Mixin ClusterOptions options) {
    int id = groupId(name);
    changeGroup(
        options,
        id,
        "moved",
        placement -> placement.move(id, from, to),
        group -> group.replicas().contains(to) && !group.replicas().contains(from));
  }

  @Command(name = "transfer-leader", description = "Let another replica lead.")
  void transferLeader(
      @Parameters(paramLabel = "ID", description = GROUP_HELP) String name,
      @Option(
              names = "--to",
              paramLabel = "NODE",
              required = true,
              description = "A node that has a replica.")
          int to,
      @Mixin ClusterOptions options) {
    int id = groupId(name);
    changeGroup(
        options,
        id,
        "handed over",
        placement -> placement.transferLeader(id, to),
        group -> group.leader() == to);
  }

  private void changeGroup(
      ClusterOptions options,
      int id,
      String done,
      Consumer<Placement> directive,
      Predicate<ClusterStatus.Group> reached) {
    printGroup(
        options,
        id,
        carryOut(
            options, id, done, directive, status -> status.group(id).filter(reached).isPresent()));
  }

  @Command(
      name = "recover",
      description = "Rebuild a shard whose majority is lost for good, from what is left.")
  void recover(@Parameters(paramLabel = "ID") int id, @Mixin ClusterOptions options) {
    ClusterStatus before = options.status();
    ClusterStatus.Shard shard = shard(before, id);
    if (shard.group().leader() != 0) {
      throw new Failure(Exit.CONDITION_NOT_MET, "shard " + id + " has not lost its majority");
    }
    int freshest = shard.freshest();
    terminal.note(
        freshest == 0
            ? "No replica of shard "
                + id
                + " is up. It will start again empty: ALL keys in slots "
                + shard.slots()
                + " are lost."
            : "Shard %d will be rebuilt from node %d. Acknowledged writes that had not reached that node are lost, and writes of unknown outcome may take effect."
                .formatted(id, freshest));
    List<Integer> down =
        shard.group().replicas().stream()
            .filter(node -> before.node(node).filter(ClusterStatus.Node::up).isEmpty())
            .toList();
    terminal.note("The data of nodes " + Text.list(down) + " must never be started again.");
    options.confirm(terminal, "Recover?");
    options.steer(placement -> placement.recover(id, freshest));
    printGroup(
        options,
        id,
        Watch.afterOrder(
            options, terminal, "recovered", status -> shard(status, id).group().leader() != 0));
  }

  /** Starts an operation, waits until it has ended, and fails if it was given up. */
  private ClusterStatus carryOut(
      ClusterOptions options,
      int group,
      String state,
      Consumer<Placement> order,
      Predicate<ClusterStatus> done) {
    options.steer(order);
    ClusterStatus status =
        Watch.afterOrder(
            options,
            terminal,
            state,
            seen ->
                seen.current()
                    && seen.operations().stream().noneMatch(work -> work.group() == group));
    if (!done.test(status)) {
      throw new Failure(
          Exit.OUTCOME_UNKNOWN,
          "the attempt was given up before "
              + ClusterMap.nameOf(group)
              + " was "
              + state
              + "; see 'cairn status', and try again");
    }
    return status;
  }

  private void printGroup(ClusterOptions options, int id, ClusterStatus status) {
    if (id != ClusterMap.DRIVER_GROUP) {
      print(options, List.of(shard(status, id)));
    } else if (options.json()) {
      terminal.println(
          new Json()
              .with("placementDriver", StatusText.withGroup(new Json(), status.placementDriver())));
    } else {
      StatusText.shardTable(List.of(), status.placementDriver()).print(terminal);
    }
  }

  private void print(ClusterOptions options, List<ClusterStatus.Shard> shards) {
    if (options.json()) {
      terminal.println(new Json().with("shards", shards.stream().map(StatusText::json).toList()));
    } else {
      StatusText.shardTable(shards, null).print(terminal);
    }
  }

  private static ClusterStatus.Shard shard(ClusterStatus status, int id) {
    return status
        .shard(id)
        .orElseThrow(() -> new Failure(Exit.NOT_FOUND, "there is no shard " + id));
  }

  private static int groupId(String name) {
    if (!name.matches(StatusText.DRIVER + "|[1-9][0-9]{0,8}")) {
      throw new Failure(
          Exit.BAD_INPUT, Text.quoted(name) + " is neither a shard's id nor " + StatusText.DRIVER);
    }
    return name.equals(StatusText.DRIVER) ? ClusterMap.DRIVER_GROUP : Integer.parseInt(name);
  }
}
