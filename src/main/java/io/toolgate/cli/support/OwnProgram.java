package io.toolgate.cli.support;

import io.toolgate.nativeimage.NativeImage;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** How another program, with a minimal PATH and a folder of its own, can start toolgate. */
public final class OwnProgram {
  private static final String MAIN_CLASS = "io.toolgate.cli.Main";

  private OwnProgram() {}

  /** The words that start this very toolgate, be it a binary, a jar or a class path. */
  public static List<String> words() {
    if (NativeImage.isRunning()) {
      return List.of(ProcessHandle.current().info().command().orElse("toolgate"));
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().normalize().toString())
            .toList();
    return (classPath.size() == 1 && classPath.get(0).endsWith(".jar"))
        ? List.of(java, "-jar", classPath.get(0))
        : List.of(java, "-cp", String.join(File.pathSeparator, classPath), MAIN_CLASS);
  }
}
