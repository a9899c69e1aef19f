package io.toolgate.cli.console;

import java.util.List;

/** This package's top-level commands. */
public final class ConsoleCommands {
  public static final List<Class<?>> ALL = List.of(ConsoleCommand.class);

  private ConsoleCommands() {}
}
