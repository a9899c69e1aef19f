package io.toolgate.gateway.stdio;

import io.toolgate.gateway.agent.AgentRequest;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import org.jspecify.annotations.Nullable;

/** A line of input, or a step of the session's upkeep, as the HTTP request that it would be. */
record LocalRequest(
    HttpMethod method, @Nullable String server, MultiMap headers, Future<byte[]> body)
    implements AgentRequest {

  @Override
  public String peer() {
    return "stdio";
  }

  @Override
  public Future<byte[]> body(String identity) {
    return body;
  }
}
