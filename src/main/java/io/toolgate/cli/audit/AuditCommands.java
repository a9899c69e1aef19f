package io.toolgate.cli.audit;

import java.util.List;

/** This package's top-level commands. */
public final class AuditCommands {
  public static final List<Class<?>> ALL = List.of(StatusCommand.class, AuditCommand.class);

  private AuditCommands() {}
}
