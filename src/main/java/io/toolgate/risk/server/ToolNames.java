package io.toolgate.risk.server;

/** Which of a server's names can safely become keys of a policy. */
public final class ToolNames {
  private ToolNames() {}

  /**
   * Whether an entry under this name would mean this tool alone. A tool called {@code *} would
   * admit every other, and the gateway refuses calls to names that are not printable ASCII.
   */
  public static boolean canBeListedInPolicy(String name) {
    return !name.isEmpty() && name.chars().allMatch(c -> c > ' ' && c < 0x7F && c != '*');
  }
}
