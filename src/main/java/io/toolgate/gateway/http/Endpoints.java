package io.toolgate.gateway.http;

import io.toolgate.config.Configuration;
import io.toolgate.gateway.Gateway;
import io.toolgate.identity.ProtectedResource;
import io.toolgate.mcp.ErrorCodes;
import io.toolgate.mcp.McpHeaders;
import io.toolgate.mcp.Replies;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import org.jspecify.annotations.Nullable;

/** Routes the requests of one event loop. */
final class Endpoints implements Handler<HttpServerRequest> {
  private static final String MCP = "/mcp";

  private final Vertx vertx;
  private final Gateway gateway;
  private final IdleConnections connections;

  Endpoints(Vertx vertx, Gateway gateway, IdleConnections connections) {
    this.vertx = vertx;
    this.gateway = gateway;
    this.connections = connections;
  }

  @Override
  public void handle(HttpServerRequest request) {
    String path = String.valueOf(request.path());
    path = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    HttpMethod method = request.method();
    String refusal = new BrowserGuard(gateway.configuration().settings()).check(request);
    if (refusal != null) {
      reject(request, 403, refusal);
    } else if (method.equals(HttpMethod.OPTIONS)) {
      BrowserGuard.answerPreflight(request);
    } else if (method.equals(HttpMethod.GET) && ProtectedResource.isMetadataPath(path)) {
      describeLogin(request);
    } else if (!path.equals(MCP) && !path.startsWith(MCP + "/")) {
      reject(request, 404, "MCP is served at /mcp and /mcp/<server>");
    } else if (method.equals(HttpMethod.POST)
        || method.equals(HttpMethod.GET)
        || method.equals(HttpMethod.DELETE)) {
      serve(request, path.equals(MCP) ? null : path.substring(MCP.length() + 1));
    } else {
      request.response().putHeader(HttpHeaders.ALLOW, "GET, POST, DELETE");
      reject(request, 405, "the method must be POST, GET or DELETE");
    }
  }

  private void serve(HttpServerRequest request, @Nullable String server) {
    IdleConnections.Use use = connections.begin(request.connection());
    var agentRequest =
        new HttpAgentRequest(request, server, gateway.configuration().settings(), gateway.budget());
    var reply =
        new HttpAgentReply(
            vertx,
            request,
            () -> {
              use.end();
              agentRequest.release();
            });
    if (gateway.isDraining() && request.version() != HttpVersion.HTTP_2) {
      reply.headers().set(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    gateway.handle(agentRequest, reply);
    if (request.method().equals(HttpMethod.POST)
        && !agentRequest.isBodyRequested()
        && !request.response().ended()) {
      // The caller is still being identified; what arrives meanwhile must not be lost.
      agentRequest.pause();
    }
  }

  private void describeLogin(HttpServerRequest request) {
    Configuration configuration = gateway.configuration();
    ProtectedResource.of(configuration.identities(), configuration.settings().publicUrl(), request)
        .metadata()
        .ifPresentOrElse(
            json ->
                request.response().putHeader(HttpHeaders.CONTENT_TYPE, McpHeaders.JSON).end(json),
            () -> reject(request, 404, "this gateway has no OAuth login"));
  }

  private void reject(HttpServerRequest request, int status, String reason) {
    gateway.countRejected(status);
    var reply = new HttpAgentReply(vertx, request, () -> {});
    reply.headers().set(HttpHeaders.CONTENT_TYPE, McpHeaders.JSON);
    reply.send(status, Buffer.buffer(Replies.error(null, ErrorCodes.INVALID_REQUEST, reason)));
  }
}
