package io.toolgate.fuzz;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What Jazzer calls. Its one argument is the name of a target. */
public final class JazzerEntry {
  private static Method target;

  private JazzerEntry() {}

  /** Loading and instrumenting classes takes seconds, so it happens before the clock starts. */
  public static void fuzzerInitialize(String[] arguments) throws Throwable {
    String name = arguments[0];
    String type = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "Target";
    target =
        Class.forName("io.toolgate.fuzz." + type).getMethod("fuzzerTestOneInput", byte[].class);
    for (Path seed : seeds(name)) {
      try {
        fuzzerTestOneInput(Files.readAllBytes(seed));
      } catch (AssertionError | Exception e) {
        throw new AssertionError("fails on " + seed, e);
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws Throwable {
    try {
      target.invoke(null, (Object) input);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static List<Path> seeds(String name) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/fuzz", name))) {
      return files.sorted().toList();
    }
  }
}
