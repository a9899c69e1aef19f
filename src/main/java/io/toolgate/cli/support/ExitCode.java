package io.toolgate.cli.support;

/** How a command ends. */
public final class ExitCode {
  public static final int OK = 0;

  /** An invalid policy, a failed test, a broken chain, a denied call. */
  public static final int FINDING = 1;

  /** Wrong usage, or the command cannot start. */
  public static final int USAGE = 2;

  private ExitCode() {}
}
