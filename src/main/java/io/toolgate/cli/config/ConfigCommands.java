package io.toolgate.cli.config;

import java.util.List;

/** This package's top-level commands. */
public final class ConfigCommands {
  public static final List<Class<?>> ALL = List.of(TokenCommand.class);

  private ConfigCommands() {}
}
