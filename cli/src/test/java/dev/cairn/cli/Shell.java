package dev.cairn.cli;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs commands against one cluster, each with the same further options. */
public record Shell(String addresses, List<String> options) {
  public Shell(String addresses) {
    this(addresses, List.of());
  }

  public Run run(String... args) {
    return pipe(new byte[0], args);
  }

  public Run pipe(byte[] stdin, String... args) {
    return run(new ByteArrayInputStream(stdin), false, args);
  }

  public Run pipe(InputStream stdin, String... args) {
    return run(stdin, false, args);
  }

  /** As if a person were looking at stdout and stderr. */
  public Run onScreen(String... args) {
    return run(InputStream.nullInputStream(), true, args);
  }

  /** A shell whose commands work in a namespace made for it. */
  public Shell inNewNamespace(String name) {
    run("namespace", "create", name).succeeds();
    return new Shell(addresses, List.of("--namespace", name));
  }

  private Run run(InputStream stdin, boolean onScreen, String... args) {
    String[] all = Stream.concat(Stream.of(args), options.stream()).toArray(String[]::new);
    return Run.of(Map.of("CAIRN_CLUSTER", addresses), stdin, onScreen, all);
  }
}
