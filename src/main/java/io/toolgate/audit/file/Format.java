package io.toolgate.audit.file;

import java.io.IOException;

/** The version of everything in the audit folder. */
public final class Format {
  public static final int VERSION = 1;

  private Format() {}

  /** Refuses what a later release wrote, since its meaning may have changed. */
  public static void requireKnown(long version, Object source) throws IOException {
    if (version > VERSION) {
      throw new IOException(
          "%s has audit format %d, and this toolgate reads up to %d; use a newer release"
              .formatted(source, version, VERSION));
    }
  }
}
