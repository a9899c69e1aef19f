package io.toolgate.gateway.call;

/** Why a call ends before its reply has. */
public enum Interruption {
  AGENT_LEFT,
  /** The agent sent {@code notifications/cancelled}. */
  CANCELLED,
  DEADLINE,
  /** The caller lost its access or was blocked. */
  REVOKED,
  /** The gateway is stopping, the session ended, or the server's settings changed. */
  CLOSING
}
