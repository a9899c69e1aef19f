package io.toolgate.dryrun;

import java.util.Locale;

/** How a simulated request ends. */
public enum Outcome {
  ALLOWED,
  DENIED,
  LIMITED,
  HELD;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
