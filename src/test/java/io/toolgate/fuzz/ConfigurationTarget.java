package io.toolgate.fuzz;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.config.Configuration;
import io.toolgate.document.Problem;

/** A configuration loads or is refused with its problems. Loading starts and contacts nothing. */
public final class ConfigurationTarget {
  private static final SealedFolder FOLDER = new SealedFolder();

  private ConfigurationTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Configuration configuration = Refusals.unlessRefused(() -> FOLDER.load(input));
    if (configuration != null) {
      assertTrue(configuration.warnings().stream().noneMatch(Problem::isError));
      assertTrue(configuration.settings().maxRequestBytes() > 0);
    }
  }
}
