package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.CairnException;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.key.Limits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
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
            : failure.partway("the keys before " + Text.quoted(key) + " were deleted");
      }
    }
    print(
        "deleted " + Text.count(deleted, "key"),
        new Json().with("deleted", deleted).with("missing", missing));
    if (!missing.isEmpty()) {
      throw notFound(missing.get(0));
    }
  }
}
