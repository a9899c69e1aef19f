package io.toolgate.cli.state;

import io.toolgate.approval.Approvals;
import io.toolgate.cli.support.CliException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who acts and why, for the audit log. */
final class ActorOptions {
  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "Your name in the audit log (default: your user name).")
  @Nullable String name;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why; it goes into the audit log.")
  @Nullable String reason;

  String name() {
    String actor = name == null ? System.getProperty("user.name", "") : name.strip();
    if (actor.isEmpty()) {
      throw new CliException("say who you are with --as NAME");
    }
    return actor;
  }

  @Nullable String reason() {
    if (reason != null && reason.length() > Approvals.MAX_REASON_LENGTH) {
      throw new CliException(
          "--reason may have at most " + Approvals.MAX_REASON_LENGTH + " characters");
    }
    return reason;
  }
}
