package io.toolgate.cli.risk;

import java.util.List;

/** This package's top-level commands. */
public final class RiskCommands {
  public static final List<Class<?>> ALL =
      List.of(InitCommand.class, ScanCommand.class, PinCommand.class, CatalogCommand.class);

  private RiskCommands() {}
}
