package dev.cairn.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the cairn program in a JVM of its own. */
public final class Jvm {
  /** Where a launcher or the build has put the program's jars, with a cache of their classes. */
  private static final Optional<String> JARS =
      Optional.ofNullable(System.getProperty("cairn.jars"));

  public static final String CLASS_PATH =
      JARS.map(jars -> jars + "/*").orElse(System.getProperty("java.class.path"));

  private static final String OPTIONS = "CAIRN_JAVA_OPTS";

  private Jvm() {}

  /**
   * A process with a node's JVM options and the cache of classes. It inherits no CAIRN_* setting
   * but CAIRN_JAVA_OPTS and CAIRN_MEMORY.
   *
   * @param jvmOptions come last and so win; none may hold a space
   */
  public static ProcessBuilder cairn(
      String classPath, List<String> jvmOptions, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("sh", "-c", script(), "java.sh", "server"));
    // The JVM would prefer its cache even to a class that comes earlier on another class path.
    JARS.filter(_ -> classPath.equals(CLASS_PATH))
        .ifPresent(jars ->
            command.addAll(
                List.of("-XX:AOTCache=" + jars + "/classes.aot", "-Dcairn.jars=" + jars)));

    command.addAll(List.of("-cp", classPath, "dev.cairn.cli.Main"));
    command.addAll(arguments);

    ProcessBuilder process = new ProcessBuilder(command);
    var environment = process.environment();
    String options = environment.getOrDefault(OPTIONS, "") + " " + String.join(" ", jvmOptions);
    environment
        .keySet()
        .removeIf(name -> name.startsWith("CAIRN_") && !name.equals("CAIRN_MEMORY"));
    environment.put(OPTIONS, options);
    JARS.ifPresent(jars -> environment.put("cairn_libraries", jars));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    return process;
  }

  private static String script() {
    try (InputStream script = Jvm.class.getResourceAsStream("/dev/cairn/cli/java.sh")) {
      return new String(requireNonNull(script).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
