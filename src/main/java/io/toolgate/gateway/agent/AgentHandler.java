package io.toolgate.gateway.agent;

/** What listeners feed. */
public interface AgentHandler {
  /** Serves one request. Call it on an event loop. */
  void handle(AgentRequest request, AgentReply reply);
}
