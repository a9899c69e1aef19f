package io.toolgate.cli.demo;

import java.util.List;

/** This package's top-level commands. */
public final class DemoCommands {
  public static final List<Class<?>> ALL = List.of(DemoCommand.class);

  private DemoCommands() {}
}
