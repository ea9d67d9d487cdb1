package dev.cairn.cli.keys;

import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Batch;
import dev.cairn.client.BatchOutcome;
import dev.cairn.client.Bounds;
import dev.cairn.client.Expect;
import dev.cairn.client.Namespace;
import dev.cairn.client.Ttl;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "batch",
    description = {
      "Check conditions and write keys of one slot, all or nothing.",
      "The steps follow one another, after '--' if a number is negative:",
      "  absent KEY | version KEY N | equals KEY VALUE",
      "  put KEY VALUE | del KEY | expire KEY D | incr KEY N | take KEY N",
      "'take' subtracts, and aborts below 0. 'sub KEY' before a step puts it on a sub-key."
    })
public final class BatchCommand extends KeysCommand {
  private static final List<String> VERBS =
      List.of("absent", "version", "equals", "put", "del", "expire", "incr", "take", "sub");

  @Parameters(paramLabel = "STEP", arity = "1..*")
  private List<String> words;

  public BatchCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    Batch<byte[], byte[]> batch = keys.batch();
    List<String> steps = new ArrayList<>();
    for (ListIterator<String> rest = words.listIterator(); rest.hasNext(); ) {
      int start = rest.nextIndex();
      if (words.get(start).equals("sub")) {
        rest.next();
        batch.subKeys(Text.bytes(take(rest)), subKeys -> addStep(subKeys, rest));
      } else {
        addStep(batch, rest);
      }
      steps.add(String.join(" ", words.subList(start, rest.nextIndex())));
    }
    BatchOutcome outcome = batch.run();
    if (!outcome.applied()) {
      throw new Failure(
          Exit.CONDITION_NOT_MET,
          "nothing was written, as "
              + Text.quoted(steps.get(outcome.failedStep().orElseThrow()))
              + " failed");
    }
    print(
        "OK",
        new Json().with("results", outcome.results().stream().map(Object::toString).toList()));
  }

  private static void addStep(Batch<byte[], byte[]> batch, Iterator<String> rest) {
    String verb = take(rest);
    if (!VERBS.contains(verb) || verb.equals("sub")) {
      throw new Failure(
          Exit.BAD_INPUT, Spelling.unknown("step", verb, VERBS.subList(0, VERBS.size() - 1)));
    }
    byte[] key = Text.bytes(take(rest));
    switch (verb) {
      case "absent" -> batch.expect(key, Expect.absent());
      case "version" -> batch.expect(key, Expect.version(number(rest)));
      case "equals" -> batch.expectValue(key, Text.bytes(take(rest)));
      case "put" -> batch.put(key, Text.bytes(take(rest)));
      case "del" -> batch.delete(key);
      case "expire" -> batch.expire(key, Ttl.of(Units.duration(take(rest))));
      case "incr" -> batch.add(key, number(rest), Bounds.none());
      default -> batch.add(key, -number(rest), Bounds.atLeast(0));
    }
  }

  private static long number(Iterator<String> rest) {
    String word = take(rest);
    try {
      return Long.parseLong(word);
    } catch (NumberFormatException e) {
      throw new Failure(Exit.BAD_INPUT, Text.quoted(word) + " is not a 64-bit number");
    }
  }

  private static String take(Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new Failure(Exit.BAD_INPUT, "the last step is incomplete; see 'cairn batch --help'");
    }
    return rest.next();
  }
}
