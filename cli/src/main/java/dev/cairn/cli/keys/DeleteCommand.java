package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.CairnException;
import dev.cairn.client.KeyMap;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.key.Limits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "del", description = "Delete keys.")
public final class DeleteCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY", arity = "1..*")
  private List<String> names;

  public DeleteCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    delete(this, keys, names, "key", this::notFound);
  }

  /** Deletes keys or sub-keys one by one. */
  static void delete(
      KeysCommand command,
      KeyMap<byte[], byte[]> keys,
      List<String> names,
      String noun,
      Function<String, Failure> notFound) {
    names.forEach(key -> Limits.checkKey(Text.bytes(key)));
    List<String> missing = new ArrayList<>();
    int deleted = 0;
    for (String key : new LinkedHashSet<>(names)) {
      try {
        if (keys.delete(Text.bytes(key))) {
          deleted++;
        } else {
          missing.add(key);
        }
      } catch (CairnException e) {
        Failure failure = Failure.from(e);
        throw deleted == 0
            ? failure
            : failure.partway("the " + noun + "s before " + Text.quoted(key) + " were deleted");
      }
    }
    command.print(
        "deleted " + Text.count(deleted, noun),
        new Json().with("deleted", deleted).with("missing", missing));
    if (!missing.isEmpty()) {
      throw notFound.apply(missing.get(0));
    }
  }
}
