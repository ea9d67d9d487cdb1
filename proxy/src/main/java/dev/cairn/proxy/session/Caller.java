package dev.cairn.proxy.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import dev.cairn.protocol.access.Need;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import java.util.List;

/** What a client has said of itself. Its connection's loop changes it, and any may list it. */
final class Caller {
  private static final int MAX_LABEL_BYTES = 1_024;

  final long id;
  boolean resp3;

  private final String address;
  private final Server server;
  private final Login login;
  private final long startNanos = System.nanoTime();
  private volatile String name = "";
  private volatile String library = "";
  private volatile String libraryVersion = "";

  Caller(long id, String address, Server server, Login login) {
    this.login = login;
    this.id = id;
    this.address = address;
    this.server = server;
  }

  void reset() {
    resp3 = false;
    name = "";
  }

  /** As a Redis whose default user needs no password, unless the {@link Login} has checked them. */
  void authenticate(List<byte[]> credentials) {
    if (login.isSecured()) {
      return;
    } else if (credentials.size() == 1) {
      throw Mistake.of(
          "AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?");
    } else if (credentials.size() > 2) {
      throw Mistake.syntax();
    } else if (!Arguments.shown(credentials.get(0)).equals("default")) {
      throw new Mistake("WRONGPASS invalid username-password pair or user is disabled.");
    }
  }

  /** Its reply is in the protocol that it chooses. */
  byte[] hello(Arguments in) {
    long protocol =
        in.hasMore()
            ? Arguments.integer(in.next(), "Protocol version is not an integer or out of range")
            : resp3 ? 3 : 2;
    if (protocol != 2 && protocol != 3) {
      throw new Mistake("NOPROTO unsupported protocol version");
    }
    String newName = name;
    while (in.hasMore()) {
      String option = in.word();
      if (option.equals("AUTH") && in.left() >= 2) {
        authenticate(in.next(2));
      } else if (option.equals("SETNAME") && in.hasMore()) {
        newName = label(in.next(), "Client names");
      } else {
        throw Mistake.of("Syntax error in HELLO option '" + in.previous() + "'");
      }
    }
    name = newName;
    resp3 = protocol == 3;
    return RespWriter.encode(
        resp3,
        out ->
            out.map(() -> {
              List.of("server", "redis", "version", Server.VERSION, "proto").forEach(out::text);
              out.number(protocol);
              out.text("id");
              out.number(id);
              List.of("mode", "standalone", "role", "master", "modules").forEach(out::text);
              out.array(() -> {});
            }));
  }

  void client(Arguments in, RespWriter out) {
    switch (in.word()) {
      case "ID" -> out.number(id);
      case "GETNAME" -> out.bulk(name.isEmpty() ? null : name.getBytes(ISO_8859_1));
      case "INFO" -> out.report(describe());
      case "LIST" ->
          out.report(
              server.callers().stream()
                  .filter(other -> other.id == id || login.allows(Need.CONTROL))
                  .map(Caller::describe)
                  .collect(joining()));
      case "SETNAME" -> {
        if (in.left() != 1) {
          throw Mistake.arity("client|setname");
        }
        name = label(in.next(), "Client names");
        out.ok();
      }
      case "SETINFO" -> {
        if (in.either("LIB-NAME", "LIB-VER")) {
          library = label(in.next(), "lib-name");
        } else {
          libraryVersion = label(in.next(), "lib-ver");
        }
        out.ok();
      }
      case "NO-EVICT", "NO-TOUCH" -> {
        in.either("ON", "OFF");
        out.ok();
      }
      default -> throw Catalog.unknownSubcommand(Local.CLIENT, in);
    }
    in.end();
  }

  private String describe() {
    return "id="
        + id
        + " addr="
        + address
        + " name="
        + name
        + " age="
        + NANOSECONDS.toSeconds(System.nanoTime() - startNanos)
        + " flags=N user="
        + login.user()
        + " lib-name="
        + library
        + " lib-ver="
        + libraryVersion
        + "\n";
  }

  private static String label(byte[] text, String what) {
    String label = new String(text, ISO_8859_1);
    if (text.length > MAX_LABEL_BYTES) {
      throw Mistake.of(Limits.exceeded("name", text.length, MAX_LABEL_BYTES));
    } else if (!label.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw Mistake.of(what + " cannot contain spaces, newlines or special characters.");
    }
    return label;
  }
}
