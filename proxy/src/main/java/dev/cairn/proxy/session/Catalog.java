package dev.cairn.proxy.session;

import static java.util.Comparator.comparing;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.KeyPlaces;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Signature;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every command that the proxy knows, and what COMMAND says of them. */
public final class Catalog {
  private static final Map<String, Signature> BY_NAME =
      Stream.<Signature>concat(Stream.of(Verb.values()), Stream.of(Local.values()))
          .collect(toMap(Signature::name, identity()));

  private static final int MAX_SHOWN_CHARS = 128;

  private Catalog() {}

  /** By name. */
  public static List<Signature> all() {
    return BY_NAME.values().stream().sorted(comparing(Signature::name)).toList();
  }

  /** The command that these words name, if they are as many as it takes. */
  static Signature find(List<byte[]> words) {
    Signature command = BY_NAME.get(Arguments.upper(words.get(0)));
    if (command == null) {
      StringBuilder shown = new StringBuilder();
      for (int i = 1; i < words.size() && shown.length() < MAX_SHOWN_CHARS; i++) {
        String word = Arguments.shown(words.get(i));
        shown.append(
            "'"
                + word.substring(0, Math.min(word.length(), MAX_SHOWN_CHARS - shown.length()))
                + "' ");
      }
      throw Mistake.of(
          "unknown command '"
              + Arguments.shown(words.get(0))
              + "', with args beginning with: "
              + shown);
    } else if (!command.takes(words.size() - 1)) {
      throw Mistake.arity(command.label());
    }
    return command;
  }

  static Mistake unknownSubcommand(Local command, Arguments in) {
    return Mistake.of("unknown subcommand '" + in.previous() + "'. Try " + command + " HELP.");
  }

  static void command(Arguments in, RespWriter out) {
    switch (in.hasMore() ? in.word() : "INFO") {
      case "COUNT" -> out.number(BY_NAME.size());
      case "LIST" -> {
        in.end();
        out.array(() -> all().forEach(command -> out.text(command.label())));
      }
      case "INFO" -> {
        List<String> names =
            in.hasMore()
                ? in.rest().stream().map(Arguments::upper).toList()
                : all().stream().map(Signature::name).toList();
        out.array(() -> names.forEach(name -> describe(BY_NAME.get(name), out)));
      }
      case "GETKEYS" -> {
        if (!in.hasMore() || !(BY_NAME.get(in.word()) instanceof Verb verb)) {
          throw Mistake.of("Invalid command specified");
        }
        List<byte[]> keys = Statement.of(verb, in.rest()).keys();
        out.array(() -> keys.forEach(out::bulk));
      }
      // With no answer to DOCS, redis-cli uses the help that it has built in.
      default -> throw unknownSubcommand(Local.COMMAND, in);
    }
  }

  private static void describe(@Nullable Signature command, RespWriter out) {
    if (command == null) {
      out.nil();
      return;
    }
    KeyPlaces places = command instanceof Verb verb ? verb.places() : KeyPlaces.NONE;
    out.array(() -> {
      out.text(command.label());
      out.number(command.arity());
      out.set(() -> flags(command).forEach(out::status));
      IntStream.of(places.first, places.last, places.step).forEach(out::number);
      // Its categories, tips, key specifications and subcommands.
      for (int i = 0; i < 4; i++) {
        out.set(() -> {});
      }
    });
  }

  private static List<String> flags(Signature command) {
    List<String> flags = new ArrayList<>();
    if (command instanceof Verb verb) {
      flags.add(verb.effect() == Verb.Effect.READS ? "readonly" : "write");
      if (verb.blocks()) {
        flags.add("blocking");
      }
      if (verb.places().move()) {
        flags.add("movablekeys");
      }
    }
    return flags;
  }
}
