package dev.cairn.cli.security;

import static dev.cairn.cli.security.Secured.Role.ADMIN;
import static dev.cairn.cli.security.Secured.Role.OWNER;
import static dev.cairn.cli.security.Secured.Role.READER;
import static dev.cairn.cli.security.Secured.Role.WRITER;

import dev.cairn.cli.security.Secured.Role;
import dev.cairn.client.Admin;
import dev.cairn.client.Cairn;
import dev.cairn.client.Expect;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Range;
import dev.cairn.client.Scan;
import dev.cairn.client.Ttl;
import dev.cairn.client.Watched;
import dev.cairn.protocol.access.Right;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

/** An operation of the Java client, with the least role that may do it. */
record ClientCall(Role least, String name, Executable operation) {
  private static final Ttl HOUR = Ttl.of(Duration.ofHours(1));

  static List<ClientCall> all(Cairn cairn, Role role) {
    Namespace<String, String> shop = cairn.namespace("shop");
    Admin admin = cairn.admin();
    return List.of(
        new ClientCall(READER, "get", () -> shop.get("k")),
        new ClientCall(READER, "getAll", () -> shop.getAll(List.of("k", "l"))),
        new ClientCall(READER, "getHidden", () -> shop.getHidden("k")),
        new ClientCall(READER, "pipeline", () -> shop.pipeline().get("k").join()),
        new ClientCall(READER, "localCopy", () -> shop.localCopy().get("k")),
        new ClientCall(READER, "scan", () -> shop.scan(Scan.all())),
        new ClientCall(READER, "range", () -> shop.subKeys("h").range(Range.all(), 1)),
        new ClientCall(READER, "list", () -> shop.list("l").range(0, -1)),
        new ClientCall(READER, "set", () -> shop.set("s").stream().toList()),
        new ClientCall(READER, "sortedSet", () -> shop.sortedSet("z").stream().toList()),
        new ClientCall(READER, "watch", () -> shop.watch(Watched.all()).close()),
        new ClientCall(READER, "usage", () -> admin.namespace("shop").usage()),
        new ClientCall(WRITER, "put", () -> shop.put("k", "v")),
        new ClientCall(WRITER, "putIf", () -> shop.putIf("k", Expect.absent(), "v")),
        new ClientCall(WRITER, "update", () -> shop.updateOr("k", "", _ -> "v")),
        new ClientCall(WRITER, "append", () -> shop.append("k", "v")),
        new ClientCall(WRITER, "expire", () -> shop.expire("k", HOUR)),
        new ClientCall(WRITER, "getAndSet", () -> shop.getAndSet("k", "v", HOUR)),
        new ClientCall(WRITER, "getAndTouch", () -> shop.getAndTouch("k", HOUR)),
        new ClientCall(WRITER, "hide", () -> shop.hide("k")),
        new ClientCall(WRITER, "invalidate", () -> shop.invalidate("k")),
        new ClientCall(WRITER, "delete", () -> shop.delete("k")),
        new ClientCall(WRITER, "add", () -> shop.counter("count").add(1)),
        new ClientCall(WRITER, "deleteRange", () -> shop.subKeys("h").deleteRange(Range.all())),
        new ClientCall(WRITER, "push", () -> shop.list("pushed").addAll(List.of("v"))),
        new ClientCall(WRITER, "batch", () -> shop.batch().put("k", "v").run()),
        new ClientCall(WRITER, "lock", () -> shop.lock("job", Duration.ofSeconds(10)).close()),
        new ClientCall(
            OWNER, "set", () -> admin.namespace("shop").set(NamespaceOptions.none().maxOps(0))),
        new ClientCall(OWNER, "clear", () -> admin.namespace("shop").clear()),
        new ClientCall(ADMIN, "drop another", () -> admin.namespace("spare").drop()),
        new ClientCall(ADMIN, "create", () -> admin.createNamespace("spare")),
        new ClientCall(ADMIN, "restore", () -> admin.namespace("shop").restore().abandon()),
        new ClientCall(ADMIN, "backup", admin::backup),
        new ClientCall(ADMIN, "status", admin::status),
        new ClientCall(ADMIN, "hotKeys", admin::hotKeys),
        new ClientCall(ADMIN, "verify", () -> admin.verify(1)),
        new ClientCall(ADMIN, "outlook", admin.placement()::outlook),
        new ClientCall(ADMIN, "steer", () -> admin.placement().resume(1)),
        new ClientCall(ADMIN, "users", admin.users()::list),
        new ClientCall(ADMIN, "grant", () -> admin.users().grant(role.user(), "*", Right.ADMIN)));
  }
}
