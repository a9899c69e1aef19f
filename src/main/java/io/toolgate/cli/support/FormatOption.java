package io.toolgate.cli.support;

import picocli.CommandLine.Option;

/** {@code --format text|json}, for the commands that have just these two. */
public final class FormatOption {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "text|json",
      description = "How to print the result (default: text).")
  private Format format = Format.TEXT;

  public boolean json() {
    return format == Format.JSON;
  }
}
