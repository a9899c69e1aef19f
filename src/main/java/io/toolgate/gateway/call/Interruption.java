package io.toolgate.gateway.call;

import io.toolgate.json.JsonValue;
import io.toolgate.mcp.ErrorCodes;
import io.toolgate.mcp.Replies;

/** Why a call ends before its reply has. */
public enum Interruption {
  AGENT_LEFT,
  /** The agent sent {@code notifications/cancelled}. */
  CANCELLED,
  DEADLINE,
  /** The caller lost its access or was blocked. */
  REVOKED,
  /** The gateway is stopping, the session ended, or the server's settings changed. */
  CLOSING;

  /** Tells the agent that its call ends here. */
  public void answer(Call call) {
    Responder responder = call.responder();
    JsonValue id = call.requestId();
    if (this == CANCELLED && responder.acceptsEvents()) {
      // A cancelled request gets no response, which only an event stream can express.
      responder.openEvents();
    }
    if (responder.isEventStream() && (call.isStandingStream() || this == CANCELLED)) {
      responder.end(200);
      return;
    }
    switch (this) {
      case DEADLINE ->
          responder.finish(
              408,
              Replies.error(id, ErrorCodes.INVALID_REQUEST, "the request did not arrive in time"));
      case REVOKED ->
          responder.finish(
              id == null ? 403 : 200,
              id == null
                  ? Refusal.ACCESS_WITHDRAWN.asError(null)
                  : Refusal.ACCESS_WITHDRAWN.answer(call.message()));
      case CLOSING ->
          responder.finish(
              503,
              Replies.error(id, ErrorCodes.UNAVAILABLE, "the gateway has closed this request"));
      case CANCELLED, AGENT_LEFT ->
          responder.finish(
              200, Replies.error(id, ErrorCodes.UNAVAILABLE, "the request was cancelled"));
    }
  }
}
