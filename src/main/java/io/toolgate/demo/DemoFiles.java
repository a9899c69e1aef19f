package io.toolgate.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The texts that ship with the demo. */
public final class DemoFiles {
  private DemoFiles() {}

  public static String policy() {
    return read("policy.yaml");
  }

  static String tools() {
    return read("tools.json");
  }

  private static String read(String name) {
    try (InputStream in = DemoFiles.class.getResourceAsStream("/toolgate/demo/" + name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
