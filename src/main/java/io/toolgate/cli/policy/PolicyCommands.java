package io.toolgate.cli.policy;

import java.util.List;

/** This package's top-level commands. */
public final class PolicyCommands {
  public static final List<Class<?>> ALL =
      List.of(CheckCommand.class, ExplainCommand.class, TestCommand.class);

  private PolicyCommands() {}
}
