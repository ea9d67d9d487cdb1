package dev.cairn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** The Java blocks of the documents. */
public final class Examples {
  private Examples() {}

  /**
   * Runs a page's blocks as one program, with other text in place of some. What a line prints
   * stands in its comment.
   */
  public static void run(String page, Path scratch, Map<String, String> replacements)
      throws Exception {
    String code =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("..", page)))
            .results()
            .map(block -> block.group(1))
            .collect(joining());
    List<String> expected =
        Pattern.compile("println\\(.*; // (.*)")
            .matcher(code)
            .results()
            .map(line -> line.group(1))
            .toList();
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      code = code.replace(replacement.getKey(), replacement.getValue());
    }
    Path source =
        Files.writeString(
            scratch.resolve("Example.java"),
            """
            import dev.cairn.client.*;
            import io.protostuff.Tag;
            import java.nio.file.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            public class Example { public static void run(java.io.PrintStream out) throws Exception { %s } }
            """
                .formatted(code.replace("System.out", "out")));
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
        .isZero();

    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (var loader = new URLClassLoader(new URL[] {scratch.toUri().toURL()})) {
      loader
          .loadClass("Example")
          .getMethod("run", PrintStream.class)
          .invoke(null, new PrintStream(printed, true, UTF_8));
    }
    assertThat(printed.toString(UTF_8).lines()).isNotEmpty().isEqualTo(expected);
  }
}
