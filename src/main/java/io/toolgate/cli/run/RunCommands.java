package io.toolgate.cli.run;

import java.util.List;

/** This package's top-level commands. */
public final class RunCommands {
  public static final List<Class<?>> ALL = List.of(RunCommand.class);

  private RunCommands() {}
}
