package io.toolgate.cli.state;

import java.util.List;

/** This package's top-level commands. */
public final class StateCommands {
  public static final List<Class<?>> ALL = List.of();

  private StateCommands() {}
}
