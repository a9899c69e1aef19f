package io.toolgate.cli.state;

import java.util.List;

/** This package's top-level commands. */
public final class StateCommands {
  public static final List<Class<?>> ALL =
      List.of(ApprovalsCommand.class, BlockCommand.class, UnblockCommand.class);

  private StateCommands() {}
}
