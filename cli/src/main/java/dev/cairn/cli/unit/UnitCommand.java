package dev.cairn.cli.unit;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.cli.transfer.ExportCommand;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.LinkStatus;
import dev.cairn.client.Scan;
import dev.cairn.client.Stranded;
import dev.cairn.client.UnitAdmin;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.key.SlotRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "unit",
    description = "Copy a namespace between clusters, and switch its traffic.",
    synopsisSubcommandLabel = "COMMAND")
public final class UnitCommand {
  private static final String TO = "Addresses of nodes of the other unit.";
  private static final Duration POLL = Duration.ofMillis(100);

  private final Terminal terminal;

  public UnitCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(
      name = "link",
      description = "Have another unit copy a namespace and follow its changes.")
  void link(
      @Parameters(paramLabel = "NAMESPACE") String name,
      @Option(names = "--to", paramLabel = "A,B,C", required = true, description = TO) String to,
      @Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      UnitAdmin units = cairn.admin().namespace(name).units();
      units.link(to);
      awaitCopy(
          units, options.timeoutOr(dev.cairn.cli.admin.Watch.DEFAULT_WAIT), !options.hasTimeout());
    }
    done(options, name, "linked namespace " + name + " to " + to);
  }

  @Command(
      name = "switch",
      description = "Make a unit the home of a namespace's slots, with nothing lost.")
  void switchHome(
      @Parameters(paramLabel = "NAMESPACE") String name,
      @Option(
              names = "--to",
              paramLabel = "A,B,C",
              required = true,
              description = "Addresses of nodes of the new home.")
          String to,
      @Option(
              names = "--slots",
              paramLabel = "FIRST-LAST",
              defaultValue = "0-16383",
              converter = Slots.class,
              description = "Default: all.")
          SlotRange slots,
      @Option(
              names = "--force",
              description =
                  "Do without the old home, and without the writes that it has not shipped.")
          boolean force,
      @Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect(to)) {
      UnitAdmin units = cairn.admin().namespace(name).units();
      if (force) {
        LinkText.risks(units.status(), slots).forEach(terminal::note);
        options.confirm(terminal, "Take over slots " + slots + "?");
        units.takeOver(slots);
      } else {
        bringHome(units, slots);
      }
    }
    done(options, name, "slots " + slots + " of namespace " + name + " are at home in " + to);
  }

  @Command(name = "status", description = "Show the homes and the lag of linked namespaces.")
  void status(
      @Parameters(paramLabel = "NAMESPACE", arity = "0..1", description = "Default: all.")
          @Nullable String name,
      @Mixin ClusterOptions options) {
    Map<String, LinkStatus> links;
    try (Cairn cairn = options.connect()) {
      links =
          name == null
              ? LinkText.ofAll(cairn.admin())
              : Map.of(name, cairn.admin().namespace(name).units().status());
    }
    if (options.json()) {
      terminal.println(LinkText.json(links));
    } else if (links.isEmpty()) {
      terminal.println("No namespace is linked.");
    } else {
      LinkText.print(links, terminal);
    }
  }

  @Command(
      name = "verify",
      description = "Check that the units of an idle namespace hold the same data.")
  void verify(@Parameters(paramLabel = "NAMESPACE") String name, @Mixin ClusterOptions options) {
    Map<String, Digests.Digest> digests;
    try (Cairn cairn = options.connect()) {
      digests = cairn.admin().namespace(name).units().digests();
    }
    Table table = new Table("UNIT", "KEYS", "DIGEST");
    List<Json> units = new ArrayList<>();
    digests.forEach((unit, digest) -> {
      table.add(unit, digest.keys(), digest.sha256());
      units.add(
          new Json()
              .with("clusterId", unit)
              .with("keys", digest.keys())
              .with("digest", digest.sha256()));
    });
    boolean agree = Set.copyOf(digests.values()).size() == 1;
    if (options.json()) {
      terminal.println(new Json().with("agree", agree).with("units", units));
    } else {
      table.print(terminal);
    }
    if (!agree) {
      throw new Failure(
          Exit.FAILED,
          "the units differ, as they do while keys are written or expire; see 'cairn unit status'");
    }
  }

  @Command(
      name = "stranded",
      description =
          "Print what this unit had not shipped when it lost slots by force, as 'export' does.")
  void stranded(
      @Parameters(paramLabel = "NAMESPACE") String name,
      @Option(names = "--discard", description = "Delete it instead.") boolean discard,
      @Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      UnitAdmin units = cairn.admin().namespace(name).units();
      if (discard) {
        options.confirm(terminal, "Delete the stranded writes of namespace '" + name + "'?");
        units.discardStranded();
        done(options, name, "discarded what was stranded in namespace " + name);
      } else {
        boolean complete = units.status().isSettled();
        for (Stranded stranded : units.stranded()) {
          stranded.deletes().stream(Scan.all())
              .forEach(gone ->
                  terminal.println(
                      new Json().withBytes("key", gone.getKey()).with("deleted", true)));
          ExportCommand.copy(stranded.keys(), terminal);
        }
        if (!complete) {
          throw new Failure(
              Exit.UNAVAILABLE,
              "the list may be incomplete, as a unit is down or still copying; see 'cairn unit status'");
        }
      }
    }
  }

  @Command(
      name = "unlink",
      description = "Take a unit out of a link. It keeps its keys, and takes writes for them all.")
  void unlink(
      @Parameters(paramLabel = "NAMESPACE") String name,
      @Option(
              names = "--unit",
              paramLabel = "ID",
              description = "As 'unit status' shows it. Default: this one.")
          @Nullable String unit,
      @Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      UnitAdmin units = cairn.admin().namespace(name).units();
      String leaving = unit == null ? cairn.admin().status().clusterId() : unit;
      options.confirm(
          terminal,
          "Unit %s will take writes by itself, lose what is stranded there, and join again only empty. Unlink it?"
              .formatted(leaving));
      units
          .unlink(leaving)
          .forEach(untold ->
              terminal.note(
                  "The unit at " + untold + " was not told; unlink there too once it is back."));
      done(options, name, "unlinked unit " + leaving + " from namespace " + name);
    }
  }

  /** For {@code --slots}. */
  static final class Slots implements ITypeConverter<SlotRange> {
    @Override
    public SlotRange convert(String text) {
      if (!text.matches("[0-9]{1,5}(-[0-9]{1,5})?")) {
        throw new IllegalArgumentException(
            Text.quoted(text) + " is not a range of slots like 0-8191");
      }
      String[] ends = text.split("-", -1);
      return new SlotRange(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
    }
  }

  private static void bringHome(UnitAdmin units, SlotRange slots) {
    try {
      units.bringHome(slots);
    } catch (CairnException e) {
      Failure failure = Failure.from(e);
      throw failure.exit() != Exit.UNAVAILABLE && failure.exit() != Exit.OUTCOME_UNKNOWN
          ? failure
          : new Failure(
              failure.exit(),
              e.getMessage() + "; run this again, or if the old home is lost, with --force");
    }
  }

  private void awaitCopy(UnitAdmin units, Duration patience, boolean renewed) {
    try (ProgressBar bar = terminal.progress("Copying slots", SlotRange.ALL.size())) {
      long sinceNanos = System.nanoTime();
      for (List<LinkStatus.Flow> flows = units.status().flows(); ; flows = units.status().flows()) {
        long left =
            flows.stream()
                .mapToInt(LinkStatus.Flow::uncopiedSlots)
                .max()
                .orElse(SlotRange.ALL.size());
        if (left == 0) {
          return;
        }
        sinceNanos =
            renewed && bar.getMax() - left > bar.getCurrent() ? System.nanoTime() : sinceNanos;
        bar.stepTo(bar.getMax() - left);
        if (System.nanoTime() - sinceNanos > patience.toNanos()) {
          throw new Failure(
              Exit.OUTCOME_UNKNOWN,
              "the link stands, but its copy is not complete after "
                  + Units.format(patience)
                  + "; see 'cairn unit status'");
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
  }

  private void done(ClusterOptions options, String name, String words) {
    terminal.println(options.json() ? new Json().with("name", name) : words);
  }
}
