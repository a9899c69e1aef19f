package io.toolgate.faults;

import io.toolgate.testing.Reply;

/** What an agent made of a reply. */
enum Answer {
  ALLOWED,
  DENIED,
  LIMITED,
  HELD,
  ALREADY_RUN,
  STORE_DOWN,
  AUDIT_DOWN,
  /** A JSON-RPC error, such as the gateway's for a server that failed. */
  ERROR,
  /** The connection broke before the reply was whole. */
  BROKEN,
  /** Neither a reply nor a broken connection, for as long as a test waits. */
  SILENT;

  static Answer to(Reply reply) {
    try {
      String body = reply.body();
      return switch (reply.outcome()) {
        case "allowed" -> ALLOWED;
        case "limited" -> LIMITED;
        case "held" -> HELD;
        case "denied" -> denial(body);
        default -> ERROR;
      };
    } catch (IllegalStateException | IllegalArgumentException | AssertionError cutOrSilent) {
      return reply.isOver() ? BROKEN : SILENT;
    }
  }

  /** Whether the agent was told that its request did not run. */
  boolean isRefusal() {
    return this != ALLOWED && this != ERROR && this != BROKEN && this != SILENT;
  }

  private static Answer denial(String body) {
    if (body.contains("state store")) {
      return STORE_DOWN;
    } else if (body.contains("audit log cannot be written")) {
      return AUDIT_DOWN;
    }
    return body.contains("has already run") ? ALREADY_RUN : DENIED;
  }
}
